#include "device/data_loss.hpp"

#include "device/operation.hpp"

#include <algorithm>

namespace hc::detail {
namespace {

data_state state_of_output(const completion& writer, const device& runner) noexcept {
  if (writer.is_ready()) return writer.has_lost_data() ? data_state::lost : data_state::sound;
  const operation* const source = writer.source();
  const device* const issuer = source != nullptr ? source->in_stream.issued_to.load() : nullptr;
  if (issuer == nullptr) return data_state::unproven;
  return std::max(source->in_stream.output, issuer == &runner ? data_state::sound : data_state::unproven);
}

}  // namespace

data_state state_of_inputs(const operation& reader, const device& runner) noexcept {
  data_state worst = data_state::sound;
  for (const dependency& each : reader.dependencies()) {
    if (each.carries_data) worst = std::max(worst, state_of_output(*each.earlier, runner));
  }
  return worst;
}

bool has_lost_data(const std::exception_ptr& error) noexcept try {
  std::rethrow_exception(error);
} catch (const data_loss&) {
  return true;
} catch (...) {
  return false;
}

}  // namespace hc::detail
