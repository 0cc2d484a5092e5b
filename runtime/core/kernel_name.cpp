// Reads a kernel's name out of a compiler's __PRETTY_FUNCTION__.
#include <hc/detail/grid_body.hpp>

#include <forward_list>
#include <mutex>
#include <string>
#include <string_view>

namespace hc::detail {
namespace {

/// GCC writes "[with auto Function = ns::f<int>]", and clang, without the arguments, "[Function = &ns::f]".
std::string_view unqualified_name(std::string_view signature) {
  constexpr std::string_view lead = "Function = ";
  const std::size_t start = signature.find(lead);
  if (start == std::string_view::npos) return signature;
  std::string_view name = signature.substr(start + lead.size());
  name = name.substr(0, name.rfind(']'));
  if (name.starts_with('&')) name.remove_prefix(1);

  std::size_t last_scope = 0;
  int depth = 0;
  for (std::size_t at = 0; at < name.size(); ++at) {
    if (name[at] == '<' || name[at] == '(') ++depth;
    if (name[at] == '>' || name[at] == ')') --depth;
    if (depth == 0 && name.substr(at).starts_with("::")) last_scope = at + 2;
  }
  name.remove_prefix(last_scope);

  constexpr std::string_view macro_suffix = "_hc_body";
  if (name.ends_with(macro_suffix)) name.remove_suffix(macro_suffix.size());
  return name;
}

}  // namespace

const char* function_name_in(const char* signature) {
  struct name_store {
    std::mutex mutex;
    std::forward_list<std::string> names;
  };
  static name_store& store = *new name_store;
  const std::lock_guard guard(store.mutex);
  return store.names.emplace_front(unqualified_name(signature)).c_str();
}

}  // namespace hc::detail
