// One send, receive or collective, from the call to its end.
#pragma once

#include "external/outside_work.hpp"

#include <hc/mpi.hpp>

#include <cstdint>
#include <string>

namespace hc::detail::mpi {

class engine;

/// What the ranks compare before a collective moves any data. Each takes the maximum of all.
struct terms {
  std::int64_t failed_rank;  ///< -1 if no input has failed.
  std::int64_t most_bytes;
  std::int64_t least_bytes_negated;
  std::int64_t highest_form;  ///< All else about the call.
  std::int64_t lowest_form_negated;
};

/// Its state is guarded by the engine's lock.
class message final : public outside_work {
 public:
  enum class stage { called, expecting, agreeing, moving };

  message(engine& driver, channel& ranks, const operation& call, std::size_t size, std::size_t element_size);

  bool is_collective() const noexcept {
    return asked.what == action::broadcast || asked.what == action::allreduce;
  }

  /// For the profile, which sums up messages of one name.
  std::string name() const;

  /// "send to rank 1 with tag 7 of 64 bytes on rank 0"
  std::string description() const;

  /// Keeps the first cause.
  void fail(const std::string& cause);

  channel& group;
  const operation asked;
  const std::size_t bytes;
  const std::size_t element_bytes;

  stage reached = stage::called;
  bool is_listed = false;  ///< The call has given it its place in the order.
  bool can_go_on = false;  ///< To the next stage, when its turn comes.
  bool has_failed_input = false;
  int requests = 0;          ///< That MPI has not completed.
  std::int64_t ordinal = 0;  ///< Among its channel's collectives, from 1.
  std::unique_ptr<terms> agreed;
  std::unique_ptr<std::byte[]> unwanted;  ///< Takes a message that does not belong in the data.
  std::exception_ptr error;

 private:
  void inputs_ended(bool have_failed) noexcept override;

  engine& driver_;
};

}  // namespace hc::detail::mpi
