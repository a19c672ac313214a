# The parts of `duffing bench` that are compiled for each instruction set, and `make peers`.
#   make peers PYTHON=PATH   an interpreter that has h5py, and heyoka or diffrax
#   make peers PEERS="odeint split6"   only those comparisons

BENCH_PEAKS := $(foreach isa,$(ISAS),bench_peak_$(isa)_double bench_peak_$(isa)_single)
BENCH_LOOPS := $(ISAS:%=bench_loops_%)
BENCH_MATMULS := $(ISAS:%=bench_matmul_%)
BENCH_VARIANTS := $(BENCH_PEAKS) $(BENCH_LOOPS) $(BENCH_MATMULS)

$(CORE): $(BENCH_VARIANTS:%=$(BUILD)/variants/%.o)

$(BUILD)/variants/bench_peak_%.o: src/bench/isa/peak.c $(STAMP) | $(BUILT)
	@$(announce) && $(COMPILE) $(call flags_of,bench_peak_$*)

$(BUILD)/variants/bench_loops_%.o: src/bench/isa/loops.c $(STAMP) | $(BUILT)
	@$(announce) && $(COMPILE) -fno-tree-vectorize $(call flags_of,bench_loops_$*)

$(BUILD)/variants/bench_matmul_%.o: src/bench/isa/matmul.c $(STAMP) | $(BUILT)
	@$(announce) && $(COMPILE) $(call flags_of,bench_matmul_$*)

.PHONY: peers $(BENCH_VARIANTS:%=tidy/%)
lint: $(BENCH_VARIANTS:%=tidy/%)

$(BENCH_PEAKS:%=tidy/%): src/bench/isa/peak.c
$(BENCH_LOOPS:%=tidy/%): src/bench/isa/loops.c
$(BENCH_MATMULS:%=tidy/%): src/bench/isa/matmul.c
$(BENCH_VARIANTS:%=tidy/%): | $(BUILT)
	@$(TIDY) $(call flags_of,$(@F))

# These include the kernels: see lint.mk.
$(BENCH_LOOPS:%=tidy/%) $(BENCH_MATMULS:%=tidy/%) tidy/src/bench/trial.c: TIDY_FLAGS := \
    --checks=-bugprone-implicit-widening-of-multiplication-result

# A peer is built only where its library is found, and never by another target.
PEER_BUILD := $(BUILD)/tests/peers
OPENBLAS_LIBS := $(shell $(ASK_PKG_CONFIG) --libs openblas)
OPENBLAS_INCLUDES = $(patsubst -I%,-isystem %,$(shell $(ASK_PKG_CONFIG) --cflags openblas))
HAS_ODEINT = $(shell $(CXX) -E -xc++ -include boost/numeric/odeint/version.hpp /dev/null \
    >/dev/null 2>&1 && echo yes)
HAS_CUBLAS = $(and $(NVCC),$(shell $(NVCC) -E -x cu -include cublas_v2.h /dev/null \
    >/dev/null 2>&1 && echo yes))
has_header = $(shell $(CC) -E -xc -include $(1) /dev/null >/dev/null 2>&1 && echo yes)
# SUNDIALS has had its context since release 6, and a core library since 7.
HAS_CVODE := $(and $(call has_header,cvode/cvode.h),$(call has_header,sundials/sundials_context.h))
CVODE_LIBS = -lsundials_cvode -lsundials_nvecserial \
    $(if $(call has_header,sundials/sundials_core.h),-lsundials_core)
PEER_PROGRAMS = $(addprefix $(PEER_BUILD)/,vector_loop henon_loop $(if $(HAS_ODEINT),odeint) \
    $(if $(OPENBLAS_LIBS),openblas) $(if $(HAS_CUBLAS),cublas) $(if $(NVCC),henon_gpu) \
    $(if $(HAS_CVODE),cvode))

# Without their headers, clang-tidy cannot read them.
TEMPLATES += $(if $(OPENBLAS_LIBS),,tests/peers/openblas.c) $(if $(HAS_CVODE),,tests/peers/cvode.c)

peers: $(BUILD)/duffing python
	@$(MAKE) --silent $< $(filter $(addprefix $(PEER_BUILD)/,$(or $(PEERS),%)),$(PEER_PROGRAMS))
	@$(PYTHON) tests/peers/compare.py $(BUILD) $(PEERS)

$(PEER_BUILD)/%_loop: tests/peers/%_loop.c $(STAMP)
	@$(announce) && $(CC) $(C_OPTIONS) $(WARNINGS) -march=native $< -lm -o $@

# With every liberty that a user of the library might take.
$(PEER_BUILD)/odeint: tests/peers/odeint.cpp $(STAMP)
	@$(announce) && $(CXX) -std=c++17 -O3 -march=native -DNDEBUG $(WARNINGS) $< -o $@

$(PEER_BUILD)/cvode: tests/peers/cvode.c $(STAMP)
	@$(announce) && $(CC) $(C_OPTIONS) $(WARNINGS) -march=native $< $(CVODE_LIBS) -lm -o $@

$(PEER_BUILD)/openblas.c.o tidy/tests/peers/openblas.c: C_OPTIONS += $(OPENBLAS_INCLUDES)

$(PEER_BUILD)/openblas: $(PEER_BUILD)/openblas.c.o $(PEER_BUILD)/matmul.c.o $(CORE)
	@$(LINK) $(OPENBLAS_LIBS)

$(PEER_BUILD)/henon_gpu: $(PEER_BUILD)/henon_gpu.cu.o $(CORE)
	@$(LINK)

$(PEER_BUILD)/cublas: $(PEER_BUILD)/cublas.cu.o $(PEER_BUILD)/matmul.c.o $(CORE)
	@$(LINK) -lcublas -Wl,-rpath,$(CUDA_ROOT)/lib64:$(CUDA_ROOT)/lib

-include $(BENCH_VARIANTS:%=$(BUILD)/variants/%.d) $(wildcard $(PEER_BUILD)/*.d)
