# The rules that compile and link.

# The same bits on every target need exactly the arithmetic that the source spells out. These come
# last on each command line, so that CFLAGS cannot undo them.
EXACT := -fno-fast-math -ffp-contract=off -fno-math-errno
EXACT_CUDA := --fmad=false

WARNINGS := -Wall -Wextra $(if $(STRICT),-Wconversion -Werror)
SANITIZERS := $(if $(SANITIZE),-fsanitize=address$(comma)undefined -fno-sanitize-recover=all -O1 -g)
# Checks on every local would keep vectors out of the registers, and slow a run twentyfold. So of the
# vector kernels only the accesses to memory are checked. The scalar ones have the same text.
$(foreach isa,$(filter-out scalar,$(ISAS)),$(BUILD)/variants/kernels_$(isa)_%.o): FEWER_CHECKS := \
    $(if $(SANITIZE),-fno-sanitize=undefined -fno-sanitize-address-use-after-scope -O2 -fpeel-loops -g1)
# One set of objects serves the command and both libraries. Hidden symbols are reached directly, so
# the code is as fast as an executable's.
SHAREABLE := -fPIC -fvisibility=hidden
INCLUDES := -I. -Isrc -Iinclude -I$(BUILD) -D_GNU_SOURCE
C_OPTIONS := -std=c11 -fopenmp -pthread $(INCLUDES) $(HDF5_INCLUDES) $(CPPFLAGS) $(CFLAGS) \
    $(SHAREABLE) $(SANITIZERS) $(EXACT)
LIBS := $(HDF5_LIBS) $(HDF5_RUN_PATH) $(CUDA_LIBS) -ldl -lm
COMPILE = $(CC) $(C_OPTIONS) $(WARNINGS) -MMD -MP -c $< -o $@
LINK = $(CC) -fopenmp -pthread $(SANITIZERS) $(LDFLAGS) $^ $(LIBS) -o $@

PTX := compute_$(firstword $(KNOWN_ARCHS))
CUDA_TARGETS := $(subst $(space),$(comma),$(strip $(addprefix sm_,$(ARCHS)) $(PTX)))
CUDA_OPTIONS := -std=c++17 -O3 $(INCLUDES) -arch=$(PTX) -code=$(CUDA_TARGETS) \
    -DTARGET='"kernels/target/cuda.h"' -Wno-deprecated-gpu-targets -Xcompiler $(subst $(space),$(comma),$(strip $(WARNINGS) $(SHAREABLE))) \
    $(if $(STRICT),-Werror all-warnings) -DCUDA_FOLDER='"$(CUDA_ROOT)"' $(NVCCFLAGS) $(EXACT_CUDA)
COMPILE_CUDA = $(NVCC) $(CUDA_OPTIONS) -MMD -MP -c $< -o $@

# These are compiled several times over, by the rules below and in bench.mk.
TEMPLATES := src/backend/cpu/kernels.c src/backend/cuda/kernels.cu $(wildcard src/bench/isa/*)
SOURCES := $(filter-out $(TEMPLATES) src/cli/% src/mpi/% src/python/% $(if $(NVCC),%cuda/absent.c %gpu_absent.c,%.cu),\
    $(wildcard src/*/*.cu src/*/*/*.cu src/*/*.c src/*/*/*.c))
VARIANTS := $(addprefix kernels_,$(GPU_SETS) $(CPU_SETS))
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

needs = $(1) -include $(2) -E /dev/null >/dev/null || \
    { echo "$(3) is needed. On Debian or Ubuntu, install $(strip $(4))." >&2; exit 1; }

# Changes whenever the options do, and so rebuilds everything.
STAMP := $(BUILD)/options
STAMPED := $(CC) $(C_OPTIONS) $(WARNINGS) $(NVCC) $(CUDA_OPTIONS) $(LIBS)
ifneq ($(strip $(file <$(STAMP))),$(strip $(STAMPED)))
.PHONY: $(STAMP)
endif
$(STAMP): export STAMPED := $(STAMPED)
$(STAMP):
	$(if $(UNKNOWN_ARCHS),$(error CUDA_ARCHS: $(NVCC) cannot build for $(UNKNOWN_ARCHS); \
	    write 8.6, 86 or sm_86, and choose among $(KNOWN_ARCHS)))
	@$(call needs,$(CC) -xc,stdio.h,A C compiler,gcc and libc6-dev)
	@$(call needs,$(CC) -xc,omp.h,OpenMP,libomp-dev)
	@$(call needs,$(CC) -xc $(HDF5_INCLUDES),hdf5.h,HDF5,libhdf5-dev; \
	    elsewhere$(comma) set HDF5_CFLAGS and HDF5_LIBS)
	@$(if $(NVCC),$(call needs,$(NVCC) -x cu,stdio.h,A C++ compiler that suits nvcc,g++))
	@echo "SIMD: $(ISAS)"; echo "CUDA: $(FOUND_CUDA)"
	@mkdir -p $(@D) && printf '%s\n' "$$STAMPED" > $@

announce = mkdir -p $(@D) && echo "  $(basename $(@:$(BUILD)/%=%))"

$(BUILD)/%.c.o: %.c $(STAMP) | $(BUILT)
	@$(announce) && $(COMPILE)

# It holds the text of the kernels, for typed equations.
$(BUILD)/src/backend/source.c.o: $(KERNEL_HEADERS)

$(BUILD)/%.cu.o: %.cu $(STAMP) | $(BUILT)
	@$(announce) && $(COMPILE_CUDA)

$(BUILD)/variants/kernels_cuda_%.o: src/backend/cuda/kernels.cu $(STAMP)
	@$(announce) && $(COMPILE_CUDA) $(call flags_of,kernels_cuda_$*)

$(BUILD)/variants/kernels_%.o: src/backend/cpu/kernels.c $(STAMP)
	@$(announce) && $(COMPILE) -Wdouble-promotion $(FEWER_CHECKS) $(call flags_of,kernels_$*)

-include $(patsubst %.o,%.d,$(OBJECTS) $(CLI_OBJECTS) $(UNIT_TESTS:=.c.o) $(TEST_TOOLS:=.c.o))
