# The parts of `duffing bench` that are compiled for each instruction set, and `make peers`.
#   make peers PYTHON=PATH   an interpreter that has h5py, and heyoka or diffrax
#   make peers PEERS="odeint split6"   only those comparisons

BENCH_PEAKS := $(foreach isa,$(ISAS),bench_peak_$(isa)_double bench_peak_$(isa)_single)
BENCH_LOOPS := $(ISAS:%=bench_loops_%)
BENCH_VARIANTS := $(BENCH_PEAKS) $(BENCH_LOOPS)
TEMPLATES += src/bench/isa/peak.c src/bench/isa/loops.c

$(CORE): $(BENCH_VARIANTS:%=$(BUILD)/variants/%.o)

$(BUILD)/variants/bench_peak_%.o: src/bench/isa/peak.c $(STAMP)
	@$(announce) && $(COMPILE) $(call flags_of,bench_peak_$*)

$(BUILD)/variants/bench_loops_%.o: src/bench/isa/loops.c $(STAMP)
	@$(announce) && $(COMPILE) -fno-tree-vectorize $(call flags_of,bench_loops_$*)

.PHONY: peers $(BENCH_VARIANTS:%=tidy/%)
lint: $(BENCH_VARIANTS:%=tidy/%)

$(BENCH_PEAKS:%=tidy/%): src/bench/isa/peak.c
$(BENCH_LOOPS:%=tidy/%): src/bench/isa/loops.c
$(BENCH_VARIANTS:%=tidy/%):
	@$(TIDY) $(call flags_of,$(@F))

# These include the kernels: see lint.mk.
$(BENCH_LOOPS:%=tidy/%) tidy/src/bench/trial.c: TIDY_FLAGS := \
    --checks=-bugprone-implicit-widening-of-multiplication-result

# A peer is built only where its library is found, and never by another target.
PEER_BUILD := $(BUILD)/tests/peers
OPENBLAS_LIBS := $(shell pkg-config --libs openblas 2>/dev/null)
OPENBLAS_INCLUDES = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags openblas 2>/dev/null))
HAS_ODEINT = $(shell $(CXX) -E -xc++ -include boost/numeric/odeint/version.hpp /dev/null \
    >/dev/null 2>&1 && echo yes)
HAS_CUBLAS = $(and $(NVCC),$(shell $(NVCC) -E -x cu -include cublas_v2.h /dev/null \
    >/dev/null 2>&1 && echo yes))
PEER_PROGRAMS = $(addprefix $(PEER_BUILD)/,vector_loop $(if $(HAS_ODEINT),odeint) \
    $(if $(OPENBLAS_LIBS),openblas) $(if $(HAS_CUBLAS),cublas))

# Without its header, clang-tidy cannot read it.
TEMPLATES += $(if $(OPENBLAS_LIBS),,tests/peers/openblas.c)

peers: $(BUILD)/duffing
	@$(MAKE) --silent $(PEER_PROGRAMS)
	@$(PYTHON) tests/peers/compare.py $(BUILD) $(PEERS)

$(PEER_BUILD)/vector_loop: tests/peers/vector_loop.c $(STAMP)
	@$(announce) && $(CC) $(C_OPTIONS) $(WARNINGS) -march=native $< -lm -o $@

# With every liberty that a user of the library might take.
$(PEER_BUILD)/odeint: tests/peers/odeint.cpp $(STAMP)
	@$(announce) && $(CXX) -std=c++17 -O3 -march=native -DNDEBUG $(WARNINGS) $< -o $@

$(PEER_BUILD)/openblas.c.o tidy/tests/peers/openblas.c: C_OPTIONS += $(OPENBLAS_INCLUDES)

$(PEER_BUILD)/openblas: $(PEER_BUILD)/openblas.c.o $(PEER_BUILD)/matmul.c.o $(CORE)
	@$(LINK) $(OPENBLAS_LIBS)

$(PEER_BUILD)/cublas: $(PEER_BUILD)/cublas.cu.o $(PEER_BUILD)/matmul.c.o $(CORE)
	@$(LINK) -lcublas -Wl,-rpath,$(CUDA_ROOT)/lib64:$(CUDA_ROOT)/lib

-include $(BENCH_VARIANTS:%=$(BUILD)/variants/%.d) $(wildcard $(PEER_BUILD)/*.d)
