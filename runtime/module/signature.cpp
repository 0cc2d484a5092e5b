#include "module/signature.hpp"

#include "base/text.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <string_view>
#include <vector>

namespace hc::detail {

class type_layouts {
 public:
  struct layout {
    std::string_view mangled_name;
    std::size_t size;
    std::size_t alignment;
  };

  explicit type_layouts(const kernel_signature& signature) { signature.note_layouts(*this); }

  const layout* find(std::string_view mangled_name) const {
    const auto found = std::ranges::find(noted, mangled_name, &layout::mangled_name);
    return found != noted.end() ? &*found : nullptr;
  }

  std::vector<layout> noted;  ///< Each before its elements.
};

bool note_layout(type_layouts& layouts, const char* mangled_name, std::size_t size, std::size_t alignment) {
  if (layouts.find(mangled_name) != nullptr) return false;
  layouts.noted.push_back({mangled_name, size, alignment});
  return true;
}

std::string demangled(const char* name) {
  const std::unique_ptr<char, void (*)(void*)> plain(abi::__cxa_demangle(name, nullptr, nullptr, nullptr),
                                                     &std::free);
  return plain ? plain.get() : name;
}

std::string spelling_of(const kernel_signature& signature) {
  constexpr std::string_view result = "void ";
  const std::string function = demangled(signature.mangled_name);
  return function.starts_with(result) ? function.substr(result.size()) : function;
}

std::string layout_difference(const kernel_signature& in_module, const kernel_signature& in_program) {
  const type_layouts module_types(in_module);
  const type_layouts program_types(in_program);
  // From the end, to name the element that differs and not the array of it.
  for (auto theirs = module_types.noted.rbegin(); theirs != module_types.noted.rend(); ++theirs) {
    const type_layouts::layout* const ours = program_types.find(theirs->mangled_name);
    if (ours == nullptr || (ours->size == theirs->size && ours->alignment == theirs->alignment)) continue;
    return text(demangled(std::string(ours->mangled_name).c_str()), " has ", theirs->size,
                " bytes aligned to ", theirs->alignment, " in the module, and ", ours->size,
                " bytes aligned to ", ours->alignment, " in this program");
  }
  return {};
}

}  // namespace hc::detail
