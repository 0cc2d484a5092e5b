// Takes messages from the call to MPI and back, on whichever thread comes by.
#pragma once

#include "channel.hpp"
#include "external/outside_service.hpp"

#include <mutex>

namespace hc::detail::mpi {

/// A message is posted by the thread that ends its last input, and finished by the one that polls, so no
/// hand-over lies between a kernel and MPI.
class engine final : public outside_service {
 public:
  explicit engine(bool has_own_core) : outside_service(has_own_core) {}

  /// A collective call, which waits for the other ranks.
  channel& open_channel(MPI_Comm group);

  /// Throws once the process is leaving. Else the message is the engine's from here on.
  completion_future start(std::unique_ptr<message> called, const completion_future& after,
                          const outside_request& request);

  /// Its inputs have ended.
  void release(message& ready, bool has_failed_input) noexcept;

  void poll(bool at_leisure) noexcept override;

  /// Lets pending work run for as long as it moves, tells the other ranks, and waits for its own messages.
  void leave();

  /// Also waits until all ranks have left. After that the engine makes no call of MPI.
  void close();

 private:
  template <class Condition>
  void poll_until(Condition holds);

  enum class phase { open, leaving, closed };

  std::mutex mutex_;
  phase phase_ = phase::open;
  request_table requests_;
  std::vector<std::unique_ptr<channel>> channels_;
  std::size_t unlisted_ = 0;  ///< Calls that are under way.
  atomic<std::size_t> unfinished_ = 0;
};

}  // namespace hc::detail::mpi
