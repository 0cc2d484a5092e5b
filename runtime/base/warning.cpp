#include "base/warning.hpp"

#include <cstdio>
#include <mutex>
#include <set>

namespace hc::detail {

void warn_once(const std::string& cause, const std::string& message) {
  static constinit std::mutex mutex;
  static auto& causes = *new std::set<std::string>;
  const std::lock_guard guard(mutex);
  if (causes.insert(cause).second) std::fprintf(stderr, "hc: warning: %s\n", message.c_str());
}

}  // namespace hc::detail
