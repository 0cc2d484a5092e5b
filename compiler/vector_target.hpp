// The vectors of the processor that a function is compiled for.
#pragma once

#include "toolkit.hpp"

namespace hc::compiler {

struct vector_target {
  vector_target(toolkit& tools, Function& function) {
    const TargetTransformInfo& target = tools.result_of<TargetIRAnalysis>(function);
    const StringRef features = function.getFnAttribute("target-features").getValueAsString();
    // LLVM keeps to 256 bits on Intel's processors, for the sake of the scalar code around a short loop. A
    // kernel is all vectors.
    uses_avx512 = features.contains("+avx512bw") && !features.contains("-evex512") &&
                  !function.hasFnAttribute("prefer-vector-width");
    register_bits =
        uses_avx512 ? 512
                    : target.getRegisterBitWidth(TargetTransformInfo::RGK_FixedWidthVector).getFixedValue();
    has_masks = has_masked_stores(target, FixedVectorType::get(Type::getFloatTy(function.getContext()), 8));
  }

  unsigned register_bits;
  bool uses_avx512;
  bool has_masks;  ///< It can load and store only some lanes.
};

}  // namespace hc::compiler
