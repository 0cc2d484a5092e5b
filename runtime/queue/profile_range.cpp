#include "base/os.hpp"
#include "profile/profiler.hpp"
#include "profile/vendor_ranges.hpp"
#include "queue/registry.hpp"

#include <hc/profile_range.hpp>

namespace hc {

namespace profile = detail::profile;

profile_range::profile_range(std::string_view name) : name_(name) {
  // It may be the first use of hc, which opens the trace.
  detail::host_queue();
  profile::push_vendor_range(name_.c_str());
  if (profile::is_on()) begin_ = detail::now();
}

profile_range::~profile_range() {
  if (begin_ != 0 && profile::is_on()) {
    profile::add({.kind = profile::activity::range,
                  .title = {.text = name_},
                  .accelerator = "host",
                  .place = {profile::this_thread_track(), begin_, detail::now()},
                  .submitted = begin_,
                  .outcome = profile::outcome::done});
  }
  profile::pop_vendor_range();
}

}  // namespace hc
