# make           builds build/duffing and the libraries, and installs nothing
# make install   copies them to PREFIX, with the manual; make uninstall removes them
# make wheel     builds a wheel of the Python package that carries its libraries
# make dist      packs the sources into an archive
# make demo      installs missing packages, builds, and runs the default sweep
# make test      installs missing packages, builds, and runs the tests
# make check     the same tests, with what is installed already
# make thorough  the slow tests that those leave out
# make aarch64   cross-compiles everything, and links what the tests run under qemu
# make lint      clang-format, clang-tidy, ruff and mypy
# make mpi       builds build/duffing-mpi, with Open MPI or MPICH
# make peers     times the same work in other libraries, where they are installed
# make gallery   redraws the pictures in docs/
# make reference writes docs/options.md from the table of options
#
# mk/find.mk lists the variables that steer the build, and mk/package.mk those for installing.

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.PHONY: all objects demo test check check-unit check-cli thorough aarch64 gallery clean

ifeq ($(MAKELEVEL)$(filter -j%,$(MAKEFLAGS)),0)
MAKEFLAGS += -j$(shell nproc)
endif
MAKEFLAGS += --no-print-directory --no-builtin-rules

include mk/find.mk mk/targets.mk mk/build.mk mk/bench.mk mk/mpi.mk mk/package.mk mk/python.mk \
    mk/lint.mk

all: $(BUILD)/duffing

# Links nothing, so a cross compiler needs no libraries for it.
objects: $(OBJECTS) $(CLI_OBJECTS) $(MPI_OBJECTS) $(ADAPTIVE_SETS:%=$(BUILD)/variants/kernels_%.o) \
    $(addsuffix .c.o,$(DESCRIBE) $(UNIT_TESTS) $(TEST_TOOLS))

# The second make looks for libraries afresh, once the packages are there.
demo:
	@scripts/install-packages run
	@$(MAKE) all
	$(BUILD)/duffing --omega 0.1:3.0:4096

test:
	@scripts/install-packages run test
	@$(MAKE) check

check: check-unit
	@$(MAKE) check-cli

check-unit: $(UNIT_TESTS)
	@failed=0; for test in $^; do $$test || failed=1; done; exit $$failed

check-cli: all $(TEST_TOOLS)
	DUFFING_BUILD=$(abspath $(BUILD)) $(PYTHON) -m pytest $(PYTEST_WORKERS) $(PYTEST_FLAGS)

thorough:
	@$(MAKE) check-cli PYTEST_FLAGS='-m "thorough and not exhaustive"'

aarch64:
	@$(MAKE) CC=aarch64-linux-gnu-gcc NVCC= HDF5_LIBS= STRICT=1 BUILD=$(BUILD)/aarch64 objects \
	    $(BUILD)/aarch64/tests/cli/bare

gallery: $(BUILD)/duffing
	scripts/draw-gallery $(BUILD)/duffing

clean:
	rm -rf $(BUILD)
