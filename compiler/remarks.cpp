#include "remarks.hpp"

#include "source_locations.hpp"

namespace hc::compiler {

void remarks::stays_on_fibers(const Instruction& cause, const std::string& why) const {
  const DILocation* location = users_location(cause);
  if (location == nullptr) location = first_users_location(*cause.getFunction());
  OptimizationRemarkEmitter(request_.getFunction()).emit([&] {
    return OptimizationRemarkMissed("hc-fibers", "StaysOnFibers", DebugLoc(location), request_.getParent())
           << "this kernel stays on fibers, because " << why;
  });
}

void remarks::runs_as_loops(const Function& kernel, ArrayRef<unsigned> lanes) const {
  const auto in_vectors = count_if(lanes, [](unsigned each) { return each > 1; });
  std::string text = "this kernel runs as " + std::to_string(lanes.size()) +
                     (lanes.size() == 1 ? " loop" : " loops") + " over its items, " +
                     std::to_string(in_vectors) + " of them vectorised";
  if (in_vectors != 0) text += " with " + std::to_string(*max_element(lanes)) + " lanes";
  OptimizationRemarkEmitter(request_.getFunction()).emit([&] {
    return OptimizationRemark("hc-loops", in_vectors != 0 ? "Vectorized" : "RunsAsLoops",
                              DebugLoc(first_users_location(kernel)), request_.getParent())
           << text;
  });
}

}  // namespace hc::compiler
