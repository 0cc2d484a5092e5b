#include "source_locations.hpp"

namespace hc::compiler {
namespace {

bool is_in_library(const DILocation& location) {
  constexpr std::array<StringRef, 4> folders = {"include/hc/", "include/compat/", "kernels/hc/", "/c++/"};
  return any_of(folders, [&](StringRef folder) { return location.getFilename().contains(folder); });
}

}  // namespace

const DILocation* users_location(const Instruction& instruction) {
  const DILocation* location = instruction.getDebugLoc();
  while (location != nullptr && (is_in_library(*location) || location->getLine() == 0))
    location = location->getInlinedAt();
  return location;
}

const DILocation* first_users_location(const Function& function) {
  for (const Instruction& instruction : instructions(function)) {
    if (const DILocation* const location = users_location(instruction)) return location;
  }
  return nullptr;
}

}  // namespace hc::compiler
