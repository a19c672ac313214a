# The instruction sets of each processor, from the plainest to the widest. Each is a header in
# kernels/target, and needs the features that stand beside it, as the compilers name them.
ISAS_x86_64 := avx2 avx512
ISAS_aarch64 := neon
FEATURES_avx2 := avx2 fma
FEATURES_avx512 := avx512f avx512dq fma

ISAS := scalar $(ISAS_$(firstword $(subst -, ,$(shell $(CC) -dumpmachine 2>/dev/null))))
isa_flags = $(addprefix -m,$(FEATURES_$(1)))

# The built-in equation's kernels are prebuilt for these. Any other method is compiled at run time.
PREBUILT_METHODS := rk4 split6

# A set has a name such as avx2_cubic_rk4_double, and each word of it adds its flags.
sets_of = $(foreach model,cubic duffing,$(foreach method,$(PREBUILT_METHODS),\
    $(addprefix $(1)_$(model)_$(method)_,double single)))
CPU_SETS := $(foreach isa,$(ISAS),$(call sets_of,$(isa)) $(isa)_duffing_shot_double)
GPU_SETS := $(if $(NVCC),$(call sets_of,cuda))
$(foreach isa,$(ISAS),$(eval FLAGS_$(isa) := -DTARGET='"kernels/target/$(isa).h"' $(call isa_flags,$(isa))))
$(foreach model,cubic duffing,$(eval FLAGS_$(model) := -DMODEL='"kernels/model/$(model).h"'))
$(foreach method,$(PREBUILT_METHODS),$(eval FLAGS_$(method) := -DMETHOD='"kernels/method/$(method).h"'))
ADAPTIVE_METHODS := dop853 rosenbrock
ADAPTIVE_SETS := $(foreach isa,$(ISAS),$(ADAPTIVE_METHODS:%=$(isa)_duffing_%_double))
$(foreach method,$(ADAPTIVE_METHODS),$(eval FLAGS_$(method) := -DADAPTIVE -DMETHOD='"kernels/method/$(method).h"'))
FLAGS_shot := -DSHOTS -DMETHOD='"kernels/method/dop853.h"'
FLAGS_split6 += -DDAMPING_APART
FLAGS_single := -DSINGLE
flags_of = -DENTRY=$(1) $(foreach word,$(subst _, ,$(1)),$(FLAGS_$(word)))

# The C code learns all this from built.h, which is rewritten only when it changes.
KERNEL_HEADERS := $(sort $(wildcard kernels/*.h kernels/*/*.h))
define BUILT_TEXT
#define EACH_ISA(X) $(foreach isa,$(ISAS),X($(isa), "$(call isa_flags,$(isa))", $(foreach name,$(FEATURES_$(isa)),HAS("$(name)"))))
#define EACH_CPU_SET(X) $(foreach set,$(CPU_SETS),X($(set)))
#define EACH_GPU_SET(X) $(foreach set,$(GPU_SETS),X($(set)))
#define EACH_KERNEL_HEADER(X) $(foreach path,$(KERNEL_HEADERS),X(text_of_$(subst /,_,$(path:.h=)), "$(path)"))
endef
BUILT := $(BUILD)/built.h
ifneq ($(strip $(file <$(BUILT))),$(strip $(BUILT_TEXT)))
.PHONY: $(BUILT)
endif
$(BUILT): export BUILT_TEXT := $(BUILT_TEXT)
$(BUILT):
	@mkdir -p $(@D) && printf '%s\n' "$$BUILT_TEXT" > $@
