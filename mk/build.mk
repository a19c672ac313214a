# The rules that compile and link.

comma := ,
space := $() $()

# The same bits on every target need exactly the arithmetic that the source spells out. These come
# last on each command line, so that CFLAGS cannot undo them.
EXACT := -fno-fast-math -ffp-contract=off -fno-math-errno
EXACT_CUDA := --fmad=false

WARNINGS := -Wall -Wextra $(if $(STRICT),-Wconversion -Werror)
SANITIZERS := $(if $(SANITIZE),-fsanitize=address$(comma)undefined -fno-sanitize-recover=all -O1 -g)
# One set of objects serves the command and both libraries. Hidden symbols are reached directly, so
# the code is as fast as an executable's.
SHAREABLE := -fPIC -fvisibility=hidden
INCLUDES := -I. -Isrc -Iinclude -D_GNU_SOURCE
C_OPTIONS := -std=c11 -fopenmp -pthread $(INCLUDES) $(HDF5_INCLUDES) $(CPPFLAGS) $(CFLAGS) \
    $(SHAREABLE) $(SANITIZERS) $(EXACT)
LIBS := $(HDF5_LIBS) $(CUDA_LIBS) -ldl -lm
COMPILE = $(CC) $(C_OPTIONS) $(WARNINGS) -MMD -MP -c $< -o $@
LINK = $(CC) -fopenmp -pthread $(SANITIZERS) $(LDFLAGS) $^ $(LIBS) -o $@

PTX := compute_$(firstword $(KNOWN_ARCHS))
CUDA_TARGETS := $(subst $(space),$(comma),$(addprefix sm_,$(CUDA_ARCHS)) $(PTX))
CUDA_OPTIONS := -std=c++17 -O3 $(INCLUDES) -arch=$(PTX) -code=$(CUDA_TARGETS) \
    -Wno-deprecated-gpu-targets -Xcompiler $(subst $(space),$(comma),$(strip $(WARNINGS) $(SHAREABLE))) \
    $(if $(STRICT),-Werror all-warnings) -DCUDA_FOLDER='"$(CUDA_ROOT)/lib64"' $(NVCCFLAGS) $(EXACT_CUDA)
COMPILE_CUDA = $(NVCC) $(CUDA_OPTIONS) -MMD -MP -c $< -o $@

# A set of kernels has a name such as avx2_cubic_rk4_double, and each word of it adds its flags.
GEARS := rk4_double rk4_single split6_double split6_single
KERNEL_SETS := $(GEARS:%=cubic_%) $(GEARS:%=duffing_%)
CPU_SETS := $(filter-out scalar_cubic_%,$(foreach isa,$(ISAS),$(KERNEL_SETS:%=$(isa)_%)))
FLAGS_avx2 := -DISA_AVX2 -mavx2 -mfma
FLAGS_avx512 := -DISA_AVX512 -mavx512f -mavx512dq -mfma
FLAGS_cubic := -DMODEL_HEADER='"kernels/model_cubic.h"'
FLAGS_duffing := -DMODEL_HEADER='"kernels/model_duffing.h"'
FLAGS_split6 := -DSPLIT6
FLAGS_single := -DSINGLE
flags_of = -DENTRY=$(1) $(foreach word,$(subst _, ,$(1)),$(FLAGS_$(word)))

# These are compiled several times over, by the rules below.
TEMPLATES := $(addprefix src/backend/,cpu_kernels.c cpu_matmul.c gpu_kernels.cu)
SOURCES := $(filter-out $(TEMPLATES) src/cli/% src/mpi/% $(if $(NVCC),%/gpu_absent.c,%.cu),\
    $(wildcard src/*/*.cu src/*.c src/*/*.c))
VARIANTS := $(if $(NVCC),$(KERNEL_SETS:%=gpu_kernels_%)) $(CPU_SETS:%=cpu_kernels_%) \
    $(ISAS:%=cpu_matmul_%)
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

# It holds the text of the kernels, for typed equations.
$(BUILD)/src/compile/source.c.o: $(wildcard kernels/*.h)

$(BUILD)/%.cu.o: %.cu $(STAMP)
	@$(announce) && $(COMPILE_CUDA)

$(BUILD)/variants/cpu_kernels_%.o: src/backend/cpu_kernels.c $(STAMP)
	@$(announce) && $(COMPILE) -Wdouble-promotion $(call flags_of,cpu_kernels_$*)

$(BUILD)/variants/cpu_matmul_%.o: src/backend/cpu_matmul.c $(STAMP)
	@$(announce) && $(COMPILE) $(call flags_of,cpu_matmul_$*)

$(BUILD)/variants/gpu_kernels_%.o: src/backend/gpu_kernels.cu $(STAMP)
	@$(announce) && $(COMPILE_CUDA) $(call flags_of,gpu_kernels_$*)

-include $(patsubst %.o,%.d,$(OBJECTS) $(CLI_OBJECTS) $(UNIT_TESTS:=.c.o) $(TEST_TOOLS:=.c.o))
