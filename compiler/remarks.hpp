// Tells the user what became of a kernel, through clang's -Rpass options.
#pragma once

#include "llvm.hpp"

namespace hc::compiler {

class remarks {
 public:
  explicit remarks(const CallBase& request) : request_(request) {}

  /// For -Rpass-missed=hc-fibers.
  void stays_on_fibers(const Instruction& cause, const std::string& why) const;

  /// For -Rpass=hc-loops. `lanes` has the vector length of each region that has a loop over the items.
  void runs_as_loops(const Function& kernel, ArrayRef<unsigned> lanes) const;

 private:
  const CallBase& request_;
};

}  // namespace hc::compiler
