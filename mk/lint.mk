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
LINTS := lint-format lint-layers lint-ruff lint-mypy $(TIDY_KERNELS) $(TIDY_FILES)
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
