#include "profile/host_call.hpp"

namespace hc::detail::profile {

std::unique_ptr<host_call> host_call::begin(const char* function, ticks began) {
  auto call = std::make_unique<host_call>(host_call{current_site(), function, this_thread_track(), began});
  if (began == 0) call->began = bookkeeping_clock::read();
  return call;
}

void host_call::hand_over(bool is_held_back) noexcept {
  const ticks moment = now();
  bookkeeping = bookkeeping_clock::at(moment) - began;
  if (is_held_back) held_since = moment;
}

}  // namespace hc::detail::profile
