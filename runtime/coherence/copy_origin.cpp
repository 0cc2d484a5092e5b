#include "coherence/copy_origin.hpp"

#include "base/settings.hpp"
#include "coherence/storage.hpp"
#include "profile/profiler.hpp"
#include "queue/command.hpp"

#include <hc/profile.hpp>

namespace hc::detail {
namespace {

const profile::call_site* site_if_traced() { return is_trace_wanted() ? profile::current_site() : nullptr; }

profile::subject new_subject(std::size_t bytes, const profile::call_site* made_at = nullptr) {
  static constinit std::atomic<std::uint64_t> last_number = 0;
  return {.number = ++last_number, .bytes = bytes, .made_at = made_at};
}

/// Under the storage's lock.
const std::shared_ptr<const profile::subject>& subject_of(storage& data) {
  if (!data.in_profile) data.in_profile = std::make_shared<profile::subject>(new_subject(data.bytes));
  return data.in_profile;
}

/// A marker that uses a view stands for a call that asks for its data.
std::string action_of(const command& user) {
  return user.activity() == profile::activity::marker ? "synchronize" : user.action();
}

}  // namespace

std::shared_ptr<const profile::subject> traced_subject(std::size_t bytes) {
  const profile::call_site* const site = site_if_traced();
  return site != nullptr ? std::make_shared<profile::subject>(new_subject(bytes, site)) : nullptr;
}

std::unique_ptr<profile::implicit_copy> origin_of_copy(const replica& from, const replica& to,
                                                       copy_cause cause) {
  if (!profile::is_on()) return nullptr;
  auto origin = std::make_unique<profile::implicit_copy>();
  origin->view = subject_of(to.owner);
  origin->way = to.place == nullptr     ? profile::direction::to_host
                : from.place == nullptr ? profile::direction::to_device
                                        : profile::direction::between_devices;
  if (const command* const* const user = std::get_if<const command*>(&cause)) {
    origin->cause = action_of(**user);
    if (const profile::host_call* const call = (*user)->call()) {
      origin->site = call->site;
      origin->function = call->function;
    }
  } else {
    origin->cause = std::get<const char*>(cause);
    origin->site = site_if_traced();
  }
  return origin;
}

void name_view(const view_link& link, std::string_view name) {
  storage& data = storage::of(link, "set_profile_name");
  const std::lock_guard guard(data.lock);
  const profile::subject& old = *subject_of(data);
  data.in_profile = std::make_shared<profile::subject>(
      profile::subject{old.number, old.bytes, old.made_at, std::string(name)});
}

}  // namespace hc::detail
