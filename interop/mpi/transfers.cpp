#include "transfers.hpp"

#include "base/text.hpp"
#include "calls.hpp"
#include "channel.hpp"

namespace hc::detail::mpi {
namespace {

void check_size(message& receive, std::size_t bytes) {
  if (bytes > receive.bytes) {
    receive.fail(text(text_of(MPI_ERR_TRUNCATE), " (it has ", bytes, " bytes)"));
  } else if (bytes < receive.bytes) {
    receive.fail(bytes == 0 ? "the message is empty: the sender's input failed, or it sent no elements"
                            : text("the message has only ", bytes, " bytes"));
  }
}

}  // namespace

void post_send(message& send, MPI_Comm group, request_table& requests) {
  const std::byte* const data = send.has_failed_input ? nullptr : send.open();
  const byte_run run(send.has_failed_input ? 0 : send.bytes);
  MPI_Request request = MPI_REQUEST_NULL;
  const int status = MPI_Isend(data, run.count, run.type, send.asked.peer, send.asked.tag, group, &request);
  requests.add(send, status, request);
}

bool try_receive(message& receive, MPI_Comm group, request_table& requests) {
  const int sender = receive.asked.peer;
  int has_come = 0;
  MPI_Message found = MPI_MESSAGE_NULL;
  MPI_Status envelope;
  // Open MPI looks first and makes progress afterwards, so it is the second call that sees the result.
  for (int call = 0; call < 2 && has_come == 0; ++call) {
    if (const int status = MPI_Improbe(sender, receive.asked.tag, group, &has_come, &found, &envelope);
        status != MPI_SUCCESS) {
      receive.fail(text_of(status));
      return true;
    }
  }
  if (has_come == 0) {
    if (!receive.group.gone().has_left(sender)) return false;
    receive.fail(text("rank ", sender, " has ended without sending it"));
    return true;
  }

  const std::size_t bytes = bytes_in(envelope);
  check_size(receive, bytes);
  if (receive.error || receive.has_failed_input)
    receive.unwanted = std::make_unique_for_overwrite<std::byte[]>(bytes);
  const byte_run run(bytes);
  MPI_Request request = MPI_REQUEST_NULL;
  const int status = MPI_Imrecv(receive.unwanted ? receive.unwanted.get() : receive.open(), run.count,
                                run.type, &found, &request);
  requests.add(receive, status, request);
  return true;
}

}  // namespace hc::detail::mpi
