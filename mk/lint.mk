# make lint. Each check is a target of its own, so they run in parallel and one can be repeated:
#   make tidy/src/plan/plan.c

CLANG_FORMAT ?= clang-format
CLANG_TIDY ?= clang-tidy
RUFF ?= ruff
MYPY ?= mypy

files_named = $(sort $(shell find include kernels packaging scripts src tests -name '$(1)'))
FORMATTED = $(foreach pattern,*.[ch] *.cpp *.cu *.cuh,$(call files_named,$(pattern)))
PYTHON_FILES = $(sort $(call files_named,*.py) $(shell grep -lsr '^.!/.*python' scripts))
TYPED_FILES = $(filter-out tests/%,$(PYTHON_FILES))

# A template is checked once for each way in which it is compiled.
TIDY_FILES := $(addprefix tidy/,$(filter-out $(TEMPLATES),$(call files_named,*.c)))
TIDY_KERNELS := $(addprefix tidy/kernels_,$(CPU_SETS) $(ADAPTIVE_SETS))
# These bring in the kernels that no prebuilt set has.
TYPED_map := x[n+1] = 1 - 1.4*x^2 + y + white(1)/9; y[n+1] = 0.3*x
TYPED_delay := x' = sin(omega*t) - x(t - 1) - x(t - 2)^3; omega = 1
TYPED_delay_flow := x' = -x(t - 1)
TYPED_events := x'' = sin(omega*t) - 1 - sign(x'); when x < 0: x' = -x'/2; omega = 1
TYPED_white := x' = y + x*white(1); y' = -x
TYPED_MEASURES := a = mean(x); b = max(x); c = count(x > 0); d = first(x > 1); e = std(x)
TIDY_TYPED := $(addprefix tidy/typed_,map delay delay_flow events white)
LINTS := lint-format lint-layers lint-ruff lint-mypy $(TIDY_KERNELS) $(TIDY_TYPED) $(TIDY_FILES)
TIDY = echo "  $@" && $(CLANG_TIDY) --quiet $(TIDY_FLAGS) $< -- $(C_OPTIONS) -Wall -Wextra \
    -fno-caret-diagnostics

.PHONY: lint $(LINTS)
lint: $(LINTS)

lint-format:
	@echo "  $@" && $(CLANG_FORMAT) --dry-run --Werror $(FORMATTED)

lint-layers:
	@echo "  $@" && scripts/check-layers

lint-ruff:
	@echo "  $@" && $(RUFF) check --quiet $(PYTHON_FILES) && $(RUFF) format --check $(PYTHON_FILES)

lint-mypy:
	@$(if $(TYPED_FILES),echo "  $@" && \
	    $(MYPY) --cache-dir $(BUILD)/mypy --scripts-are-modules $(TYPED_FILES))

$(TIDY_FILES): tidy/%: % | $(BUILT)
	@$(TIDY)

# The kernels index matrices of at most 64 x 64 with an int, which saves registers on the GPU.
$(TIDY_KERNELS): TIDY_FLAGS := \
    --checks=-bugprone-implicit-widening-of-multiplication-result

$(TIDY_KERNELS): tidy/kernels_%: src/backend/cpu/kernels.c
	@$(TIDY) $(call flags_of,kernels_$*)

$(BUILD)/typed/%.c: $(BUILD)/tests/cli/bare
	@mkdir -p $(@D) && $< cpu --equation "$(TYPED_$*)" --measure "$(TYPED_MEASURES)" --power x \
	    $(if $(filter delay_flow white,$*),--time 9) > $@

# Only the headers are judged. The model's own code, and what it leaves out, has much unused.
$(TIDY_TYPED): TIDY_FLAGS := --config-file=.clang-tidy --line-filter='[{"name": ".h"}]' \
    --checks=-bugprone-implicit-widening-of-multiplication-result,-clang-analyzer-deadcode.*

$(TIDY_TYPED): tidy/typed_%: $(BUILD)/typed/%.c
	@$(TIDY)
	@$(CC) $(C_OPTIONS) -fsyntax-only -Wall -Wextra -Wconversion -Werror -Wno-unused $<
