#include "requests.hpp"

#include "base/text.hpp"
#include "calls.hpp"
#include "channel.hpp"

namespace hc::detail::mpi {

void request_table::add(message& owner, int status, MPI_Request request) {
  if (status != MPI_SUCCESS) return owner.fail(text_of(status));
  requests_.push_back(request);
  owners_.push_back(&owner);
  ++owner.requests;
}

void request_table::test() {
  if (requests_.empty()) return;
  completed_.resize(requests_.size());
  statuses_.resize(requests_.size());
  int count = 0;
  int outcome = MPI_SUCCESS;
  // Open MPI looks first and makes progress afterwards, so it is the second call that sees the result.
  for (int call = 0; call < 2 && count == 0 && outcome == MPI_SUCCESS; ++call) {
    outcome = MPI_Testsome(static_cast<int>(requests_.size()), requests_.data(), &count, completed_.data(),
                           statuses_.data());
  }
  for (int each = 0; each < count; ++each) {
    message& owner = *owners_[completed_[each]];
    requests_[completed_[each]] = MPI_REQUEST_NULL;
    const int status = outcome == MPI_ERR_IN_STATUS ? statuses_[each].MPI_ERROR : outcome;
    if (status != MPI_SUCCESS) owner.fail(text_of(status));
    if (--owner.requests == 0) owner.group.end_stage(owner);
  }
  if (count > 0) drop_null_requests();
}

void request_table::abandon_collectives() {
  for (std::size_t each = 0; each < requests_.size(); ++each) {
    message& owner = *owners_[each];
    const std::optional<int> absent = owner.group.gone().absent_from(owner.ordinal);
    if (!absent || owner.reached != message::stage::agreeing) continue;
    // A collective can be neither cancelled nor freed, so MPI keeps the request and its few bytes.
    [[maybe_unused]] const terms* const left_to_mpi = owner.agreed.release();
    requests_[each] = MPI_REQUEST_NULL;
    owner.requests = 0;
    owner.fail(text("rank ", *absent, " has ended without taking part"));
    owner.group.end_stage(owner);
  }
  drop_null_requests();
}

void request_table::drop_null_requests() {
  std::size_t kept = 0;
  for (std::size_t each = 0; each < requests_.size(); ++each) {
    if (requests_[each] == MPI_REQUEST_NULL) continue;
    requests_[kept] = requests_[each];
    owners_[kept++] = owners_[each];
  }
  requests_.resize(kept);
  owners_.resize(kept);
}

}  // namespace hc::detail::mpi
