# make mpi builds duffing-mpi, with the mpicc of Open MPI or MPICH. Nothing else needs MPI.

MPICC ?= mpicc
# Its flags go to our own compiler, as the rest is built by that one and needs its OpenMP.
MPI_COMMAND := $(shell $(MPICC) -show 2>/dev/null)
MPI_INCLUDES := $(patsubst -I%,-isystem %,$(filter -I% -D%,$(MPI_COMMAND)))
MPI_LIBS := $(filter-out -I% -D% $(firstword $(MPI_COMMAND)),$(MPI_COMMAND))
MPI_OBJECTS := $(patsubst %,$(BUILD)/%.o,$(wildcard src/mpi/*.c))

.PHONY: mpi
mpi: $(BUILD)/duffing-mpi

$(BUILD)/duffing-mpi: $(MPI_OBJECTS) $(filter-out %/main.c.o,$(CLI_OBJECTS)) $(CORE)
	@$(LINK) $(MPI_LIBS)
	@echo "built $@"

# Objects for one MPI would link with another, and crash.
MPI_STAMP := $(BUILD)/mpi-options
ifneq ($(strip $(file <$(MPI_STAMP))),$(strip $(MPI_COMMAND)))
.PHONY: $(MPI_STAMP)
endif
$(MPI_STAMP): export MPI_COMMAND := $(MPI_COMMAND)
$(MPI_STAMP):
	@test -n "$$MPI_COMMAND" || { echo "make mpi needs Open MPI or MPICH: on Debian or Ubuntu, the" \
	    "packages libopenmpi-dev and openmpi-bin. Elsewhere, set MPICC." >&2; exit 1; }
	@mkdir -p $(@D) && printf '%s\n' "$$MPI_COMMAND" > $@

$(MPI_OBJECTS): $(BUILD)/%.o: % $(STAMP) $(MPI_STAMP)
	@$(announce) && $(COMPILE) $(MPI_INCLUDES)

$(patsubst %,tidy/%,$(wildcard src/mpi/*.c)): C_OPTIONS += $(MPI_INCLUDES)

# The tests try MPI wherever it is installed. Once built it is kept up to date, as make install
# copies it.
ifneq ($(shell command -v $(MPICC)),)
check-cli: $(BUILD)/duffing-mpi
all: $(wildcard $(BUILD)/duffing-mpi)
endif

-include $(MPI_OBJECTS:.o=.d)
