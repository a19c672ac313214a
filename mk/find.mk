# What this machine has. Each of these can be set on the command line:
#   BUILD=DIR            where everything is built
#   NVCC=PATH            the CUDA compiler; empty for a build without CUDA
#   CUDA_ARCHS=8.6,9.0   compute capabilities that get machine code; others run from PTX
#   PKG_CONFIG_PATH=DIR  where to look for hdf5.pc first
#   HDF5_CFLAGS, HDF5_LIBS   for an HDF5 that pkg-config does not know
#   STRICT=1             warnings are errors
#   SANITIZE=1           AddressSanitizer and UndefinedBehaviorSanitizer

BUILD ?= build
CFLAGS ?= -O3 -g1

comma := ,
space := $() $()

ifeq ($(origin NVCC),undefined)
NVCC := $(shell command -v nvcc || ls /usr/local/cuda/bin/nvcc 2>/dev/null)
endif

ifneq ($(NVCC),)
KNOWN_ARCHS := $(shell $(NVCC) --list-gpu-code | sed 's/sm_//' | awk '$$1 >= 70' | sort -n)
PRESENT_ARCHS := $(shell nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | tr -d .)
CUDA_ARCHS ?= $(or $(filter $(PRESENT_ARCHS),$(KNOWN_ARCHS)),$(filter 80 90,$(KNOWN_ARCHS)))
# 8.6, 86 and sm_86 are the same, and 90a is a variant of 90.
arch_of = $(or $(subst .,,$(1:sm_%=%)),$(1))
ASKED_ARCHS := $(subst ;, ,$(subst $(comma), ,$(CUDA_ARCHS)))
ARCHS := $(sort $(foreach asked,$(ASKED_ARCHS),$(call arch_of,$(asked))))
UNKNOWN_ARCHS := $(strip $(foreach asked,$(ASKED_ARCHS),\
    $(if $(filter $(KNOWN_ARCHS) $(KNOWN_ARCHS:=a),$(call arch_of,$(asked))),,$(asked))))
CUDA_ROOT := $(dir $(realpath $(shell command -v $(NVCC))))..
CUDA_LIBS := -L$(CUDA_ROOT)/lib64 -L$(CUDA_ROOT)/lib -lcudart_static -lstdc++ -ldl -lrt
FOUND_CUDA := $(NVCC), for compute capability $(ARCHS) and as PTX
else
FOUND_CUDA := left out, as there is no nvcc; this build is CPU-only
endif

# Before version 4.4, make hands no variable of its command line to $(shell).
PKG_CONFIG ?= pkg-config
ASK_PKG_CONFIG := PKG_CONFIG_PATH='$(subst ','\'',$(PKG_CONFIG_PATH))' $(PKG_CONFIG) 2>/dev/null

# The first hdf5.pc on the path wins. Debian's may stand for a parallel HDF5, and has the serial one
# beside it.
HDF5_PACKAGE := $(shell folder=$$($(ASK_PKG_CONFIG) --variable=pcfiledir hdf5) && \
    [ ! -e "$$folder/hdf5-serial.pc" ] && echo hdf5 || \
    { $(ASK_PKG_CONFIG) --exists hdf5-serial && echo hdf5-serial; })
DEBIAN_HDF5 := $(wildcard /usr/include/hdf5/serial)
ifneq ($(HDF5_PACKAGE),)
HDF5_CFLAGS ?= $(shell $(ASK_PKG_CONFIG) --cflags $(HDF5_PACKAGE))
HDF5_LIBS ?= -lhdf5_hl $(shell $(ASK_PKG_CONFIG) --libs $(HDF5_PACKAGE))
else ifneq ($(DEBIAN_HDF5),)
HDF5_CFLAGS ?= -I$(DEBIAN_HDF5)
HDF5_LIBS ?= -lhdf5_serial_hl -lhdf5_serial
endif
HDF5_LIBS ?= -lhdf5_hl -lhdf5
HDF5_INCLUDES := $(patsubst -I%,-isystem %,$(filter-out -I/usr/include,$(HDF5_CFLAGS)))

# The loader finds only the system's libraries by itself.
HDF5_RUN_PATH := $(patsubst -L%,-Wl$(comma)-rpath$(comma)%,\
    $(filter-out -L/usr/lib%,$(filter -L/%,$(HDF5_LIBS))))

# Debian's h5py serves /usr/bin/python3 alone, which need not be the first on the PATH.
PYTHON ?= $(shell for p in /usr/bin/python3 python3; do \
    $$p -c 'import h5py, pytest' 2>/dev/null && break; done; echo $$p)
PYTEST_WORKERS ?= $(shell $(PYTHON) -c 'import xdist' 2>/dev/null && echo '' -n auto --maxprocesses 8)
