# The rules that compile and link.

comma := ,
space := $() $()

# The same bits on every target need exactly the arithmetic that the source spells out. These come
# last on each command line, so that CFLAGS cannot undo them.
EXACT := -fno-fast-math -ffp-contract=off -fno-math-errno
EXACT_CUDA := --fmad=false

WARNINGS := -Wall -Wextra $(if $(STRICT),-Wconversion -Werror)
SANITIZERS := $(if $(SANITIZE),-fsanitize=address$(comma)undefined -fno-sanitize-recover=all -O1 -g)
INCLUDES := -I. -Isrc -Iinclude -D_GNU_SOURCE
C_OPTIONS := -std=c11 -fopenmp -pthread $(INCLUDES) $(HDF5_INCLUDES) $(CPPFLAGS) $(CFLAGS) \
    $(SANITIZERS) $(EXACT)
LIBS := $(HDF5_LIBS) $(CUDA_LIBS) -lm
COMPILE = $(CC) $(C_OPTIONS) $(WARNINGS) -MMD -MP -c $< -o $@
LINK = $(CC) -fopenmp -pthread $(SANITIZERS) $(LDFLAGS) $^ $(LIBS) -o $@

PTX := compute_$(firstword $(KNOWN_ARCHS))
CUDA_TARGETS := $(subst $(space),$(comma),$(addprefix sm_,$(CUDA_ARCHS)) $(PTX))
CUDA_OPTIONS := -std=c++17 -O3 $(INCLUDES) -arch=$(PTX) -code=$(CUDA_TARGETS) \
    -Wno-deprecated-gpu-targets -Xcompiler $(subst $(space),$(comma),$(strip $(WARNINGS))) \
    $(if $(STRICT),-Werror all-warnings) $(NVCCFLAGS) $(EXACT_CUDA)
COMPILE_CUDA = $(NVCC) $(CUDA_OPTIONS) -MMD -MP -c $< -o $@

MODELS := cubic duffing
FLAGS_avx2 := -DISA_AVX2 -mavx2 -mfma
FLAGS_avx512 := -DISA_AVX512 -mavx512f -mavx512dq -mfma
model_flags = -DMODEL_HEADER='"kernels/model_$(1).h"'
part = $(word $(1),$(subst _, ,$(2)))

# These are compiled several times over, by the rules below.
TEMPLATES := $(addprefix src/backend/,cpu_kernels.c cpu_matmul.c gpu_kernels.cu)
SOURCES := $(filter-out $(TEMPLATES) src/cli/% $(if $(NVCC),%/gpu_absent.c,%.cu),\
    $(wildcard src/*/*.cu src/*.c src/*/*.c))
VARIANTS := $(if $(NVCC),$(MODELS:%=gpu_kernels_%)) \
    $(foreach isa,$(ISAS),$(MODELS:%=cpu_kernels_$(isa)_%) cpu_matmul_$(isa))
OBJECTS := $(VARIANTS:%=$(BUILD)/variants/%.o) $(SOURCES:%=$(BUILD)/%.o)
CLI_OBJECTS := $(patsubst %,$(BUILD)/%.o,$(wildcard src/cli/*.c))
CORE := $(BUILD)/libcore.a
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/test_*.c))
TEST_TOOLS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/cli/*.c))

$(BUILD)/duffing: $(CLI_OBJECTS) $(CORE)
	@$(LINK)
	@echo "built $@"

$(CORE): $(OBJECTS)
	@rm -f $@ && $(AR) rcsP $@ $^

$(UNIT_TESTS): %: %.c.o $(CORE)
	@$(LINK) -lcmocka

$(TEST_TOOLS): %: %.c.o $(CORE)
	@$(LINK)

# Changes whenever the options do, and so rebuilds everything.
STAMP := $(BUILD)/options
STAMPED := $(CC) $(C_OPTIONS) $(WARNINGS) $(NVCC) $(CUDA_OPTIONS) $(LIBS)
ifneq ($(strip $(file <$(STAMP))),$(strip $(STAMPED)))
.PHONY: $(STAMP)
endif
$(STAMP): export STAMPED := $(STAMPED)
$(STAMP):
	@$(CC) $(HDF5_INCLUDES) -include hdf5.h -fsyntax-only -xc /dev/null || { \
	    echo "A C compiler and HDF5 are needed. On Debian or Ubuntu, make demo installs them;"; \
	    echo "elsewhere, set HDF5_CFLAGS and HDF5_LIBS."; exit 1; } >&2
	@echo "SIMD: $(ISAS)"; echo "CUDA: $(FOUND_CUDA)"
	@mkdir -p $(@D) && printf '%s\n' "$$STAMPED" > $@

announce = mkdir -p $(@D) && echo "  $(basename $(@:$(BUILD)/%=%))"

$(BUILD)/%.c.o: %.c $(STAMP)
	@$(announce) && $(COMPILE)

$(BUILD)/%.cu.o: %.cu $(STAMP)
	@$(announce) && $(COMPILE_CUDA)

$(BUILD)/variants/cpu_kernels_%.o: src/backend/cpu_kernels.c $(STAMP)
	@$(announce) && $(COMPILE) -DENTRY=cpu_kernels_$* $(FLAGS_$(call part,1,$*)) \
	    $(call model_flags,$(call part,2,$*))

$(BUILD)/variants/cpu_matmul_%.o: src/backend/cpu_matmul.c $(STAMP)
	@$(announce) && $(COMPILE) -DENTRY=cpu_matmul_$* $(FLAGS_$*)

$(BUILD)/variants/gpu_kernels_%.o: src/backend/gpu_kernels.cu $(STAMP)
	@$(announce) && $(COMPILE_CUDA) -DENTRY=gpu_kernels_$* $(call model_flags,$*)

-include $(patsubst %.o,%.d,$(OBJECTS) $(CLI_OBJECTS) $(UNIT_TESTS:=.c.o) $(TEST_TOOLS:=.c.o))
