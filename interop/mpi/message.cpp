#include "message.hpp"

#include "base/text.hpp"
#include "channel.hpp"
#include "engine.hpp"

#include <hc/exception.hpp>

namespace hc::detail::mpi {

message::message(engine& driver, channel& ranks, const operation& call, std::size_t size,
                 std::size_t element_size)
    : outside_work(driver),
      group(ranks),
      asked(call),
      bytes(size),
      element_bytes(element_size),
      driver_(driver) {}

std::string message::name() const {
  constexpr const char* verbs[] = {"send to ", "receive from ", "broadcast from "};
  if (asked.what == action::allreduce) return "allreduce";
  return verbs[static_cast<int>(asked.what)] +
         (asked.peer == MPI_PROC_NULL ? "no rank" : "rank " + std::to_string(asked.peer));
}

std::string message::description() const {
  return text(name(), is_collective() ? "" : text(" with tag ", asked.tag), " of ", bytes, " bytes on rank ",
              group.rank());
}

void message::fail(const std::string& cause) {
  if (!error) error = std::make_exception_ptr(runtime_exception(description() + ": " + cause));
}

void message::inputs_ended(bool have_failed) noexcept { driver_.release(*this, have_failed); }

}  // namespace hc::detail::mpi
