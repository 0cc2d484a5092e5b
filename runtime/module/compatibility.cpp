#include "module/compatibility.hpp"

#include "base/sanitizers.hpp"

#include <dlfcn.h>

#include <sstream>

namespace hc::detail {
namespace {

bool has_instructions([[maybe_unused]] std::string_view name) {
#if defined(__x86_64__)
  __builtin_cpu_init();
  // The built-in takes only literals.
#define HC_EXTENSION(literal) {literal, __builtin_cpu_supports(literal) != 0}
  const std::pair<std::string_view, bool> extensions[] = {HC_EXTENSION("sse4.2"),
                                                          HC_EXTENSION("avx"),
                                                          HC_EXTENSION("avx2"),
                                                          HC_EXTENSION("fma"),
                                                          HC_EXTENSION("bmi2"),
                                                          HC_EXTENSION("avx512f"),
                                                          HC_EXTENSION("avx512bw"),
                                                          HC_EXTENSION("avx512dq"),
                                                          HC_EXTENSION("avx512vl"),
                                                          HC_EXTENSION("avx512vbmi"),
                                                          HC_EXTENSION("avx512vbmi2"),
                                                          HC_EXTENSION("avx512vnni"),
                                                          HC_EXTENSION("avx512vpopcntdq"),
                                                          HC_EXTENSION("gfni")};
#undef HC_EXTENSION
  for (const auto& [known, is_present] : extensions) {
    if (known == name) return is_present;
  }
#endif
  return false;
}

bool has_sanitizer(std::string_view name) {
  return (name == "address" && has_address_sanitizer()) || (name == "thread" && has_thread_sanitizer());
}

/// Kernels register with the GPU runtime that their own file asks for, which must be the one that hc calls.
bool is_other_gpu_runtime(const std::string& library) {
  if (!library.starts_with("libcudart.so") && !library.starts_with("libamdhip64.so")) return false;
  void* const loaded = dlopen(library.c_str(), RTLD_LAZY | RTLD_NOLOAD);
  if (loaded != nullptr) dlclose(loaded);
  return loaded == nullptr;
}

}  // namespace

void require_compatible(const std::string& file, const module_description& description) {
  const auto require_same = [&](std::string_view key, const char* noun, std::string_view ours) {
    for (const std::string& theirs : values_of(description, key)) {
      if (theirs != ours) refuse_build(file, "it was built for ", noun, theirs, ", and this hc for ", ours);
    }
  };
  require_same("abi", "module ABI version ", HC_DETAIL_MODULE_ABI);
  require_same("processor", "the processor ", HC_DETAIL_PROCESSOR);
  require_same("standard_library", "the standard library ", HC_DETAIL_STANDARD_LIBRARY);

  for (const std::string& vendor : values_of(description, "gpu")) {
    if (vendor == HC_GPU_NAME) continue;
    refuse_build(file, "it was built for the GPU back end ", vendor,
                 ", and this hc with HC_GPU=" HC_GPU_NAME);
  }
  for (const std::string& name : values_of(description, "instructions")) {
    if (!has_instructions(name)) {
      refuse_build(file, "it uses ", name,
                   " instructions, which this processor lacks: build it with another -march");
    }
  }
  for (const std::string& name : values_of(description, "sanitizer")) {
    if (!has_sanitizer(name))
      refuse_build(file, "it was built with -fsanitize=", name, ", and this program was not");
  }
  for (const std::string& library : values_of(description, "needs")) {
    if (is_other_gpu_runtime(library)) {
      refuse_build(file, "it needs the GPU runtime ", library, ", and this hc uses another");
    }
  }
}

std::vector<module_target> targets_in(const module_description& description) {
  std::vector<module_target> targets = {{"cpu", values_of(description, "processor")}};
  for (const std::string& vendor : values_of(description, "gpu")) {
    module_target& target = targets.emplace_back(module_target{vendor, {}});
    for (const std::string& joined : values_of(description, "gpu_architectures")) {
      std::istringstream names(joined);
      for (std::string name; std::getline(names, name, '/');) {
        target.architectures.push_back(vendor == "nvidia" && !name.starts_with("sm_") ? "sm_" + name : name);
      }
    }
  }
  return targets;
}

}  // namespace hc::detail
