#include "collectives.hpp"

#include "base/text.hpp"
#include "channel.hpp"

#include <algorithm>
#include <bit>

namespace hc::detail::mpi {
namespace {

/// Larger data goes in pieces, which keeps MPI's counts and its own buffers small. Every number divides it.
constexpr std::size_t piece_bytes = std::size_t{1} << 28;

MPI_Datatype type_of(number_kind numbers, std::size_t bytes) {
  if (numbers == number_kind::floating)
    return bytes == sizeof(float) ? MPI_FLOAT : bytes == sizeof(double) ? MPI_DOUBLE : MPI_LONG_DOUBLE;
  // NOLINTNEXTLINE(misc-misplaced-const): a handle is a pointer in some libraries.
  const MPI_Datatype integers[2][4] = {{MPI_INT8_T, MPI_INT16_T, MPI_INT32_T, MPI_INT64_T},
                                       {MPI_UINT8_T, MPI_UINT16_T, MPI_UINT32_T, MPI_UINT64_T}};
  return integers[numbers == number_kind::signed_integer ? 0 : 1][std::countr_zero(bytes)];
}

MPI_Op operator_of(hc::mpi::reduction combine) {
  switch (combine) {
    case hc::mpi::reduction::sum: return MPI_SUM;
    case hc::mpi::reduction::product: return MPI_PROD;
    case hc::mpi::reduction::minimum: return MPI_MIN;
    case hc::mpi::reduction::maximum: return MPI_MAX;
  }
  return MPI_OP_NULL;
}

/// A broadcast is its root. A reduction lies above every root.
std::int64_t form_of(const message& collective) {
  const operation& asked = collective.asked;
  if (asked.what == action::broadcast) return asked.peer;
  return static_cast<std::int64_t>(collective.element_bytes) << 48 |
         static_cast<std::int64_t>(asked.numbers) << 40 | static_cast<std::uint32_t>(asked.combine);
}

void check_terms(message& collective) {
  const terms& all = *collective.agreed;
  if (all.failed_rank >= 0) {
    collective.fail(text("the input of rank ", all.failed_rank, " failed"));
  } else if (all.highest_form != -all.lowest_form_negated) {
    collective.fail("the ranks' calls differ in their operation, root or type of element");
  } else if (all.most_bytes != -all.least_bytes_negated) {
    collective.fail(
        text("the ranks' sizes differ, from ", -all.least_bytes_negated, " to ", all.most_bytes, " bytes"));
  }
}

}  // namespace

void post_agreement(message& collective, MPI_Comm group, request_table& requests) {
  const auto bytes = static_cast<std::int64_t>(collective.bytes);
  const std::int64_t form = form_of(collective);
  collective.agreed = std::make_unique<terms>(
      terms{collective.has_failed_input ? collective.group.rank() : -1, bytes, -bytes, form, -form});
  MPI_Request request = MPI_REQUEST_NULL;
  const int status =
      MPI_Iallreduce(MPI_IN_PLACE, collective.agreed.get(), sizeof(terms) / sizeof(std::int64_t), MPI_INT64_T,
                     MPI_MAX, group, &request);
  requests.add(collective, status, request);
}

void post_collective(message& collective, MPI_Comm group, request_table& requests) {
  if (!collective.error) check_terms(collective);
  if (collective.error) return;
  const operation& asked = collective.asked;
  std::byte* const data = collective.open();
  for (std::size_t done = 0; done < collective.bytes; done += piece_bytes) {
    const std::size_t bytes = std::min(piece_bytes, collective.bytes - done);
    MPI_Request request = MPI_REQUEST_NULL;
    const int status =
        asked.what == action::broadcast
            ? MPI_Ibcast(data + done, static_cast<int>(bytes), MPI_BYTE, asked.peer, group, &request)
            : MPI_Iallreduce(MPI_IN_PLACE, data + done, static_cast<int>(bytes / collective.element_bytes),
                             type_of(asked.numbers, collective.element_bytes), operator_of(asked.combine),
                             group, &request);
    requests.add(collective, status, request);
  }
}

}  // namespace hc::detail::mpi
