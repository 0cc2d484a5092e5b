#include "exchanges.hpp"

#include "control_flow.hpp"
#include "sync_calls.hpp"

namespace hc::compiler {
namespace {

constexpr unsigned most_lanes = 64;
constexpr unsigned half_length = most_items + most_lanes;
constexpr const char* shuffle_mark = "hc.shuffle";

class exchange_lowering {
 public:
  exchange_lowering(toolkit& tools, const kernel_request& request, CallInst& call)
      : tools_(tools), request_(request), call_(call), item_(arguments_of(*call.getFunction())), b_(&call) {}

  void lower(exchange_map& lowered) {
    Value* const result = kind_of(call_) == sync_kind::shuffle ? shuffle() : ballot();
    call_.replaceAllUsesWith(result);
    call_.eraseFromParent();
    lowered[wait_] = arrays_;
  }

 private:
  Value* position() { return emit_position(b_, request_, item_); }

  Value* wavefront_start() {
    Value* const mask =
        b_.CreateSelect(item_[parameter::has_wide_wavefronts], b_.getInt64(-64), b_.getInt64(-32));
    return b_.CreateAnd(position(), mask);
  }

  GlobalVariable* new_array(Type* element, unsigned length, const char* name) {
    return &tools_.new_variable(ArrayType::get(element, length), variable_role::item_array, name);
  }

  Value* shuffle() {
    Type* const word = call_.getType();
    arrays_.offers = new_array(word, 2 * half_length, "offers");
    arrays_.written_half =
        &tools_.new_variable(b_.getInt64Ty(), variable_role::from_scheduler, "written_half");
    const auto written_half = [&] { return b_.CreateLoad(b_.getInt64Ty(), arrays_.written_half); };
    Value* const written = b_.CreateGEP(word, arrays_.offers, written_half());
    b_.CreateStore(call_.getArgOperand(0), b_.CreateGEP(word, written, position()));
    wait_ = emit_sync(b_, sync_kind::wavefront_barrier);

    Value* const read = b_.CreateGEP(word, arrays_.offers, b_.CreateXor(written_half(), half_length));
    Value* const words = b_.CreateGEP(word, read, wavefront_start());
    LoadInst* const result = b_.CreateLoad(word, b_.CreateGEP(word, words, call_.getArgOperand(1)));
    result->setMetadata(shuffle_mark, MDNode::get(b_.getContext(), {}));
    return b_.CreateFreeze(result);
  }

  Value* ballot() {
    arrays_.offers = new_array(b_.getInt8Ty(), half_length, "votes");
    arrays_.ballots = new_array(b_.getInt64Ty(), most_items / 32, "ballots");
    b_.CreateStore(b_.CreateZExt(call_.getArgOperand(0), b_.getInt8Ty()),
                   b_.CreateGEP(b_.getInt8Ty(), arrays_.offers, position()));
    wait_ = emit_sync(b_, sync_kind::wavefront_barrier);
    return b_.CreateLoad(b_.getInt64Ty(),
                         b_.CreateGEP(b_.getInt64Ty(), arrays_.ballots, b_.CreateLShr(wavefront_start(), 5)));
  }

  toolkit& tools_;
  const kernel_request& request_;
  CallInst& call_;
  const item_arguments item_;
  ir_builder b_;
  exchange arrays_;
  CallInst* wait_ = nullptr;
};

}  // namespace

void exchange::emit_reset(ir_builder& b, Value* items) const {
  if (ballots == nullptr) {
    b.CreateStore(b.getInt64(0), written_half);
  } else {
    // A lane that is missing does not vote.
    b.CreateMemSet(offers, b.getInt8(0), b.CreateAdd(items, b.getInt64(most_lanes)), Align(64));
  }
}

void exchange::emit_release(ir_builder& b, Value* items, Value* wavefront_size) const {
  if (ballots == nullptr) {
    b.CreateStore(b.CreateXor(b.CreateLoad(b.getInt64Ty(), written_half), half_length), written_half);
    return;
  }
  auto* const bytes = FixedVectorType::get(b.getInt8Ty(), most_lanes);
  Value* const is_wide = b.CreateICmpEQ(wavefront_size, b.getInt32(most_lanes));
  emit_loop(b, b.getInt64(0), items, most_lanes, [&](Value* first) {
    Value* const votes = b.CreateGEP(b.getInt8Ty(), offers, first);
    Value* const bits =
        b.CreateBitCast(b.CreateIsNotNull(b.CreateAlignedLoad(bytes, votes, Align(64))), b.getInt64Ty());
    b.CreateAlignedStore(Constant::getNullValue(bytes), votes, Align(64));
    Value* const results = b.CreateGEP(b.getInt64Ty(), ballots, b.CreateLShr(first, 5));
    b.CreateStore(b.CreateSelect(is_wide, bits, b.CreateAnd(bits, 0xFFFF'FFFF)), results);
    b.CreateStore(b.CreateLShr(bits, 32), b.CreateConstGEP1_64(b.getInt64Ty(), results, 1));
  });
}

exchange_map lower_exchanges(toolkit& tools, const kernel_request& request, Function& item) {
  exchange_map lowered;
  for (CallInst* const call : sync_calls_of(item)) {
    if (!call->getType()->isVoidTy()) exchange_lowering(tools, request, *call).lower(lowered);
  }
  tools.finish_pass("lower-exchanges", item);
  return lowered;
}

std::optional<std::array<Value*, 2>> shuffle_source(const LoadInst& load) {
  const auto* const address = dyn_cast<GetElementPtrInst>(load.getPointerOperand());
  if (!load.hasMetadata(shuffle_mark) || address == nullptr || address->getNumIndices() != 1 ||
      !address->getOperand(1)->getType()->isIntegerTy(32))
    return std::nullopt;
  return std::array{address->getOperand(0), address->getOperand(1)};
}

}  // namespace hc::compiler
