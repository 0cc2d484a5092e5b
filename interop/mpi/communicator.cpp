// The public functions.
#include "base/text.hpp"
#include "session.hpp"

#include <hc/exception.hpp>
#include <hc/mpi.hpp>

namespace hc::detail::mpi {
namespace {

/// `request` holds the data and its size.
completion_future start(channel& group, const operation& asked, const completion_future& after,
                        outside_request request, std::size_t element_bytes) {
  const session& current = current_session();
  auto called = std::make_unique<message>(current.driver, group, asked, request.bytes, element_bytes);
  group.validate(*called);
  const std::string name = called->name();
  const bool gives =
      asked.what == action::send || (asked.what == action::broadcast && asked.peer == group.rank());
  request.name = name;
  request.writes = !gives;
  // One that is refused leaves the data as it is, and fails its readers.
  request.reads = gives || asked.what == action::allreduce || called->error;
  // Open MPI's non-blocking collectives take no device memory.
  request.reaches_devices = current.is_gpu_aware && !called->is_collective();
  if (asked.peer == MPI_PROC_NULL && !called->is_collective()) request = {.name = name};
  return current.driver.start(std::move(called), after, request);
}

std::size_t times(std::size_t count, std::size_t bytes) {
  if (bytes == 0 || count <= PTRDIFF_MAX / bytes) return count * bytes;
  throw runtime_exception(
      text("a message of ", count, " times ", bytes, " bytes exceeds the limit of ", PTRDIFF_MAX, " bytes"));
}

}  // namespace

completion_future start(channel& group, const operation& asked, const completion_future& after,
                        const view_link& view, const view_shape& shape) {
  std::size_t bytes = shape.element_bytes;
  for (int d = 0; d < shape.rank; ++d) bytes = times(static_cast<std::size_t>(shape.extents[d]), bytes);
  return start(group, asked, after, {.name = {}, .bytes = bytes, .view = &view, .shape = &shape},
               shape.element_bytes);
}

completion_future start(channel& group, const operation& asked, const completion_future& after,
                        const void* first, std::size_t count, std::size_t element_bytes) {
  return start(group, asked, after,
               {.name = {}, .bytes = times(count, element_bytes), .pointer = const_cast<void*>(first)},
               element_bytes);
}

}  // namespace hc::detail::mpi

namespace hc::mpi {

communicator::communicator(MPI_Comm group)
    : channel_(&detail::mpi::current_session().driver.open_channel(group)) {}

int communicator::rank() const noexcept { return channel_->rank(); }
int communicator::size() const noexcept { return channel_->size(); }

communicator world() {
  static const communicator all(MPI_COMM_WORLD);
  return all;
}

void wait() { detail::outside_work::wait_for_all(); }

bool is_gpu_aware() { return detail::mpi::current_session().is_gpu_aware; }

}  // namespace hc::mpi
