// Reads a kernel's name out of a compiler's __PRETTY_FUNCTION__.
#include <hc/detail/kernel/grid_body.hpp>

#include <atomic>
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
  struct kept_name {
    std::string text;
    kept_name* older;
  };
  // No lock, which a forked child might find held.
  static constinit std::atomic<kept_name*> newest = nullptr;
  auto* const kept = new kept_name{std::string(unqualified_name(signature)), nullptr};
  kept->older = newest.exchange(kept, std::memory_order_relaxed);
  return kept->text.c_str();
}

}  // namespace hc::detail
