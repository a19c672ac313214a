# make mpi builds duffing-mpi, with Open MPI's mpicc. Nothing else needs MPI.

MPICC ?= mpicc
MPI_INCLUDES = $(patsubst -I%,-isystem %,$(shell $(MPICC) --showme:compile 2>/dev/null))
MPI_LIBS = $(shell $(MPICC) --showme:link 2>/dev/null)
MPI_OBJECTS := $(patsubst %,$(BUILD)/%.o,$(wildcard src/mpi/*.c))

.PHONY: mpi
mpi: $(BUILD)/duffing-mpi

$(BUILD)/duffing-mpi: $(MPI_OBJECTS) $(filter-out %/main.c.o,$(CLI_OBJECTS)) $(CORE)
	@$(LINK) $(MPI_LIBS)
	@echo "built $@"

$(MPI_OBJECTS): $(BUILD)/%.o: % $(STAMP)
	@test -n '$(MPI_LIBS)' || { echo "make mpi needs Open MPI: on Debian or Ubuntu, the packages" \
	    "libopenmpi-dev and openmpi-bin. Elsewhere, set MPICC." >&2; exit 1; }
	@$(announce) && $(COMPILE) $(MPI_INCLUDES)

$(patsubst %,tidy/%,$(wildcard src/mpi/*.c)): C_OPTIONS += $(MPI_INCLUDES)

# The tests try MPI wherever it is installed. Once built it is kept up to date, as make install
# copies it.
ifneq ($(shell command -v $(MPICC)),)
check-cli: $(BUILD)/duffing-mpi
all: $(wildcard $(BUILD)/duffing-mpi)
endif

-include $(MPI_OBJECTS:.o=.d)
