// A region as a vector's worth of items would run it, and what each of its instructions then needs.
#pragma once

#include "divergence.hpp"

namespace hc::compiler {

enum class treatment {
  dropped,       ///< A hint, or a part of an update that its store emits.
  once,          ///< It is uniform.
  on_demand,     ///< It is linear, and most users need only its first lane.
  widened,       ///< One vector operation does it for all lanes.
  access,        ///< A plain load or store.
  lane_by_lane,  ///< Each active lane runs it alone.
  impossible,
};

class lockstep_region {
 public:
  /// Works on a copy of `region`.
  lockstep_region(toolkit& tools, Function& region, unsigned lanes);

  Function& function() const { return function_; }
  const divergence& shapes() const { return shapes_; }
  unsigned lanes() const { return lanes_; }

  /// For anything but a phi or a terminator.
  treatment treatment_of(const Instruction& instruction) const;

  /// What a lane runs without a break when it runs that instruction alone. An atomic at the scope of the
  /// group is a volatile load and a volatile store, and no other lane may come between them.
  SmallVector<Instruction*> indivisible_run(Instruction& last) const;

  /// The vector form of a call, or `not_intrinsic`.
  Intrinsic::ID vector_intrinsic_of(const CallInst& call) const;

  /// Whether running its items in lockstep is right. It is not if one could wait for another.
  bool is_possible() const;

 private:
  void find_update(StoreInst& store);

  Function& function_;
  unsigned lanes_;
  divergence shapes_;
  const TargetLibraryInfo& library_;
  DenseMap<const Instruction*, SmallVector<Instruction*>> updates_;
  SmallPtrSet<const Instruction*, 8> within_updates_;
};

/// Whether a vector of that type is laid out as an array of it.
bool is_lane_type(Type* type, const DataLayout& layout);

}  // namespace hc::compiler
