#include "channel.hpp"

#include "base/text.hpp"
#include "calls.hpp"
#include "collectives.hpp"
#include "transfers.hpp"

#include <climits>

namespace hc::detail::mpi {
namespace {

MPI_Comm duplicate(MPI_Comm group) {
  if (group == MPI_COMM_NULL) throw runtime_exception("hc::mpi::communicator: the group is MPI_COMM_NULL");
  int is_between_groups = 0;
  check(MPI_Comm_test_inter(group, &is_between_groups), "hc::mpi::communicator");
  if (is_between_groups != 0)
    throw unsupported_feature("hc::mpi::communicator: the group is an intercommunicator");
  MPI_Comm copy = MPI_COMM_NULL;
  check(MPI_Comm_dup(group, &copy), "hc::mpi::communicator");
  check(MPI_Comm_set_errhandler(copy, MPI_ERRORS_RETURN), "hc::mpi::communicator");
  return copy;
}

int ask(int (*question)(MPI_Comm, int*), MPI_Comm group) {
  int answer = 0;
  check(question(group, &answer), "hc::mpi::communicator");
  return answer;
}

int highest_tag() {
  constexpr int in_every_library = 32767;
  int* bound = nullptr;
  int is_known = 0;
  MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, static_cast<void*>(&bound), &is_known);
  return is_known != 0 ? *bound : in_every_library;
}

}  // namespace

channel::channel(MPI_Comm group, request_table& requests)
    : requests_(requests),
      data_(duplicate(group)),
      agreements_(duplicate(group)),
      rank_(ask(MPI_Comm_rank, data_)),
      size_(ask(MPI_Comm_size, data_)),
      notice_tag_(highest_tag()),
      gone_(data_, size_, notice_tag_) {}

void channel::validate(message& called) const {
  const operation& asked = called.asked;
  const bool is_nobody = asked.peer == MPI_PROC_NULL && !called.is_collective();
  if (!is_nobody && (asked.peer < 0 || asked.peer >= size_)) {
    called.fail(text(text_of(called.is_collective() ? MPI_ERR_ROOT : MPI_ERR_RANK), " (ranks are 0 to ",
                     size_ - 1, ")"));
  } else if (asked.tag < 0 || asked.tag >= notice_tag_) {
    called.fail(text(text_of(MPI_ERR_TAG), " (tags are 0 to ", notice_tag_ - 1, ")"));
  }
}

channel::line_key channel::key_of(const message& member) noexcept {
  if (member.is_collective()) return {action::broadcast, 0, 0};
  return {member.asked.what, member.asked.peer, member.asked.tag};
}

bool channel::stays_here(const message& member) noexcept {
  return member.reached == message::stage::called && !member.is_collective() &&
         (member.error || member.asked.peer == MPI_PROC_NULL);
}

void channel::list(message& called) {
  if (called.is_collective()) called.ordinal = ++collectives_;
  if (!stays_here(called)) lines_[key_of(called)].push_back(&called);
}

void channel::advance(message& released) {
  if (stays_here(released)) {
    released.begin();
    return requests_.retire(released);
  }
  const auto found = lines_.find(key_of(released));
  line& waiting = found->second;
  while (!waiting.empty() && waiting.front()->can_go_on && post(*waiting.front())) waiting.pop_front();
  if (waiting.empty()) lines_.erase(found);
}

/// False if it must stay in its line.
bool channel::post(message& next) {
  if (next.reached == message::stage::expecting) return false;
  if (next.reached == message::stage::moving) return true;
  next.begin();
  if (next.asked.what == action::receive) {
    next.reached = message::stage::expecting;
    expecting_.push_back(&next);
    return false;
  }
  if (next.is_collective()) {
    next.reached = message::stage::agreeing;
    next.can_go_on = false;
    agreeing_.push_back(&next);
    post_agreement(next, agreements_, requests_);
  } else {
    next.reached = message::stage::moving;
    post_send(next, data_, requests_);
  }
  if (next.requests == 0) end_stage(next);
  return true;
}

void channel::look_for_messages() {
  for (auto each = expecting_.begin(); each != expecting_.end();) {
    message& receive = **each;
    if (!try_receive(receive, data_, requests_)) {
      ++each;
      continue;
    }
    receive.reached = message::stage::moving;
    advance(receive);
    if (receive.requests == 0) end_stage(receive);
    each = expecting_.erase(each);
  }
}

void channel::end_stage(message& posted) {
  if (posted.reached == message::stage::moving) return requests_.retire(posted);
  posted.can_go_on = true;
  for (; !agreeing_.empty() && agreeing_.front()->can_go_on; agreeing_.pop_front()) {
    message& next = *agreeing_.front();
    next.reached = message::stage::moving;
    post_collective(next, data_, requests_);
    if (next.requests == 0) requests_.retire(next);
  }
}

void channel::listen_for_departures(bool is_leaving) {
  const auto has_line = [&](action what, int lowest_rank, int highest_rank) {
    return lines_.lower_bound({what, lowest_rank, 0}) != lines_.upper_bound({what, highest_rank, INT_MAX});
  };
  if (is_leaving && !gone_.has_told_all()) {
    for (int other = 0; other < size_; ++other) {
      if (!has_line(action::send, other, other)) gone_.tell(other, collectives_);
    }
  }
  gone_.listen(is_leaving && !has_line(action::receive, 0, size_));
}

}  // namespace hc::detail::mpi
