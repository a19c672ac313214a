# What this machine has. Each of these can be set on the command line:
#   BUILD=DIR            where everything is built
#   NVCC=PATH            the CUDA compiler; empty for a build without CUDA
#   CUDA_ARCHS="80 90"   compute capabilities that get machine code; others run from PTX
#   HDF5_CFLAGS, HDF5_LIBS   for an HDF5 that pkg-config does not know
#   STRICT=1             warnings are errors
#   SANITIZE=1           AddressSanitizer and UndefinedBehaviorSanitizer

BUILD ?= build
CFLAGS ?= -O3 -g1

ifeq ($(origin NVCC),undefined)
NVCC := $(shell command -v nvcc || ls /usr/local/cuda/bin/nvcc 2>/dev/null)
endif

ifneq ($(NVCC),)
KNOWN_ARCHS := $(shell $(NVCC) --list-gpu-code | sed 's/sm_//' | awk '$$1 >= 70' | sort -n)
PRESENT_ARCHS := $(shell nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | tr -d .)
CUDA_ARCHS ?= $(or $(filter $(PRESENT_ARCHS),$(KNOWN_ARCHS)),$(filter 80 90,$(KNOWN_ARCHS)))
CUDA_ROOT := $(dir $(realpath $(shell command -v $(NVCC))))..
CUDA_LIBS := -L$(CUDA_ROOT)/lib64 -L$(CUDA_ROOT)/lib -lcudart_static -lstdc++ -ldl -lrt
FOUND_CUDA := $(NVCC), for compute capability $(CUDA_ARCHS) and as PTX
else
FOUND_CUDA := left out, as there is no nvcc; this build is CPU-only
endif

HDF5_PACKAGE := $(firstword $(foreach name,hdf5-serial hdf5,\
    $(shell pkg-config --exists $(name) 2>/dev/null && echo $(name))))
DEBIAN_HDF5 := $(wildcard /usr/include/hdf5/serial)
ifneq ($(HDF5_PACKAGE),)
HDF5_CFLAGS ?= $(shell pkg-config --cflags $(HDF5_PACKAGE))
HDF5_LIBS ?= -lhdf5_hl $(shell pkg-config --libs $(HDF5_PACKAGE))
else ifneq ($(DEBIAN_HDF5),)
HDF5_CFLAGS ?= -I$(DEBIAN_HDF5)
HDF5_LIBS ?= -lhdf5_serial_hl -lhdf5_serial
endif
HDF5_LIBS ?= -lhdf5_hl -lhdf5
HDF5_INCLUDES := $(patsubst -I%,-isystem %,$(filter-out -I/usr/include,$(HDF5_CFLAGS)))

ISAS := scalar $(if $(filter x86_64%,$(shell $(CC) -dumpmachine 2>/dev/null)),avx2 avx512)

# Debian's h5py serves /usr/bin/python3 alone, which need not be the first on the PATH.
PYTHON ?= $(shell for p in /usr/bin/python3 python3; do \
    $$p -c 'import h5py, pytest' 2>/dev/null && break; done; echo $$p)
PYTEST_WORKERS ?= $(shell $(PYTHON) -c 'import xdist' 2>/dev/null && echo '' -n auto --maxprocesses 8)
