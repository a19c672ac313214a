# The Python package, in $(BUILD)/python. pip asks for it through packaging/hatch_build.py.
#   make wheel    a manylinux wheel in $(BUILD)/wheel, which carries its libraries
#   WHEEL_PYTHON  an interpreter with the module venv, for the tools that make it

WHEEL_PYTHON ?= python3

PACKAGE := $(BUILD)/python/duffing
BRIDGE_OBJECTS := $(patsubst %,$(BUILD)/%.o,$(wildcard src/python/*.c))
MODULES := $(patsubst src/%,$(BUILD)/%,$(wildcard src/python/duffing/*.py src/python/duffing/*.typed))

.PHONY: python wheel
all: python
objects: $(BRIDGE_OBJECTS)
python: $(PACKAGE)/libbridge.so $(MODULES)

$(MODULES): $(BUILD)/%: src/%
	@mkdir -p $(@D) && cp $< $@

# It holds the command too. KISS FFT is loaded by name, and in a wheel it lies beside this.
$(PACKAGE)/libbridge.so: $(BRIDGE_OBJECTS) $(filter-out %/main.c.o,$(CLI_OBJECTS)) $(LIBRARY)
	@mkdir -p $(@D) && $(LINK) -shared -Wl,--exclude-libs,ALL,-Bsymbolic,-rpath,'$$ORIGIN'

WHEEL_TOOLS := $(BUILD)/wheel-tools

$(WHEEL_TOOLS)/bin/auditwheel:
	@$(WHEEL_PYTHON) -m venv $(WHEEL_TOOLS) || \
	    { echo "Python's venv is needed; on Debian or Ubuntu, install python3-venv." >&2; exit 1; }
	$(WHEEL_TOOLS)/bin/pip install --quiet 'auditwheel>=6.2' hatchling patchelf

wheel: python $(WHEEL_TOOLS)/bin/auditwheel
	@PATH="$(abspath $(WHEEL_TOOLS))/bin:$$PATH" packaging/make-wheel $(abspath $(BUILD)) \
	    "$$($(CC) -print-file-name=libkissfft-float.so.131)"

-include $(BRIDGE_OBJECTS:.o=.d)
