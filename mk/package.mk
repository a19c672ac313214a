# The libraries, the manual page and the completion; make install, uninstall and dist.
#   PREFIX=DIR    where it will be used; BINDIR, LIBDIR, INCLUDEDIR and DATADIR lie below it
#   DESTDIR=DIR   put in front of each of those, to stage a package

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
OBJCOPY ?= objcopy

VERSION := $(shell sed -n 's/.*DUFFING_VERSION "\(.*\)"/\1/p' include/duffing.h)

# Functions are only ever added, so this number stays.
SONAME := libduffing.so.1

# A linker takes from the archive only what the public functions need: no plots and no benchmark.
LIBRARY := $(BUILD)/src/api/duffing.c.o $(CORE)
DESCRIBE := $(BUILD)/packaging/describe

.PHONY: install uninstall dist reference
all: $(addprefix $(BUILD)/,libduffing.a libduffing.so duffing.pc.in duffing.1 duffing.bash)

$(BUILD)/$(SONAME): $(LIBRARY)
	@$(LINK) -shared -Wl,-soname,$(SONAME),--exclude-libs,ALL

$(BUILD)/libduffing.so: $(BUILD)/$(SONAME)
	@ln -sf $(SONAME) $@

# Joined into one object, the inner symbols can be made local, and so cannot clash with a user's.
# Those of C++ come in groups, which must be dissolved first.
$(BUILD)/libduffing.a: $(LIBRARY)
	@$(CC) -r -nostdlib -Wl,--force-group-allocation $^ -o $(@:.a=.o)
	@$(OBJCOPY) --wildcard --keep-global-symbol='duffing_*' $(@:.a=.o)
	@rm -f $@ && $(AR) rcs $@ $(@:.a=.o)

# To a user's compiler, -fopenmp may mean another runtime than the archive needs. So ours is named,
# as a trial link finds it.
FIND_OPENMP = $(CC) -fopenmp $(LDFLAGS) -shared -Wl,--trace -xc /dev/null -o $(@D)/trial.so | \
    sed -En 's,^[^/]*(/.*)/lib([gi]?omp5?)\.(so|a).*,-L\1 -l\2,p' | head -n 1

# The folders are put in front when it is installed.
$(BUILD)/duffing.pc.in: packaging/duffing.pc.in include/duffing.h $(STAMP)
	@openmp=$$($(FIND_OPENMP)) && \
	    sed 's|@VERSION@|$(VERSION)|; s|@LIBS@|$(strip $(LIBS)) '"$${openmp:--fopenmp}|" $< > $@

$(DESCRIBE): $(DESCRIBE).c.o $(BUILD)/src/cli/help.c.o $(CORE)
	@$(LINK)

$(BUILD)/duffing.1 $(BUILD)/duffing.bash: $(BUILD)/%: packaging/%.in $(DESCRIBE)
	@$(DESCRIBE) < $< > $@

# The page is committed, so that it can be read without a build. A test fails when it is stale.
reference: $(DESCRIBE)
	@$(DESCRIBE) < packaging/options.md.in > $(BUILD)/options.md
	cp $(BUILD)/options.md docs/options.md

# Through the environment, a folder's name needs no quoting.
install uninstall: export BUILD := $(BUILD)
install uninstall: export DESTDIR := $(DESTDIR)
install uninstall: export BINDIR := $(BINDIR)
install uninstall: export LIBDIR := $(LIBDIR)
install uninstall: export INCLUDEDIR := $(INCLUDEDIR)
install uninstall: export DATADIR := $(DATADIR)

install: all
install uninstall:
	@packaging/place $@ $(SONAME)

SHIPPED := $(wildcard .ci .clang-format .clang-tidy .gitignore CITATION.cff LICENSE Makefile *.md \
    configs docs include kernels mk output/.gitkeep packaging plots/.gitkeep pyproject.toml \
    scripts src tests)
ARCHIVE := $(BUILD)/duffing-$(VERSION).tar.gz

dist:
	@mkdir -p $(BUILD)
	@tar --create --gzip --file $(ARCHIVE) --transform 's|^|duffing-$(VERSION)/|S' --sort=name \
	    --owner=0 --group=0 --numeric-owner --exclude=__pycache__ --exclude='.*_cache' \
	    --exclude=.hypothesis $(SHIPPED)
	@echo "built $(ARCHIVE)"

-include $(DESCRIBE).c.d
