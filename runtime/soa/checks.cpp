// The arithmetic and the messages of structures of arrays.
#include "allocation/room.hpp"
#include "base/refuse.hpp"
#include "base/text.hpp"

#include <hc/detail/abi/soa_checks.hpp>
#include <hc/exception.hpp>

#include <algorithm>
#include <climits>
#include <cmath>

namespace hc::detail::soa {

int checked_rows(const char* structure, std::int64_t rows) {
  if (rows < 0) refuse(text(structure, ": the number of rows is negative: ", rows));
  if (rows > INT_MAX) refuse(text(structure, ": ", rows, " rows exceed the limit of ", INT_MAX));
  return static_cast<int>(rows);
}

std::size_t append_columns(const char* structure, std::size_t& end, int rows, std::size_t element_bytes,
                           int components, std::size_t alignment) {
  const std::size_t length =
      (bytes_of(structure, static_cast<std::size_t>(rows), element_bytes) + alignment - 1) & ~(alignment - 1);
  if (length > (most_bytes - end) / static_cast<std::size_t>(components)) {
    throw out_of_memory(
        text(structure, ": with their padding, ", rows, " rows exceed the limit of ", most_bytes, " bytes"));
  }
  end += length * static_cast<std::size_t>(components);
  return length;
}

void check_memory(const char* structure, const char* what, const void* memory, bool is_needed,
                  std::size_t alignment) {
  if (is_needed && memory == nullptr) refuse(text(structure, ": ", what, " is null"));
  if (reinterpret_cast<std::uintptr_t>(memory) % alignment != 0)
    refuse(text(structure, ": ", what, " at ", memory, " is not aligned to ", alignment, " bytes"));
}

void check_same_sizes(const char* structure, std::span<const int> source, std::span<const int> destination) {
  if (std::ranges::equal(source, destination)) return;
  refuse(text("copy of ", structure, ": the source's sizes ", detail::list(source),
              " differ from the destination's ", detail::list(destination)));
}

void check_histogram(int bins, double low, double high) {
  if (bins == 0) refuse("histogram: it has no bins");
  if (!(low < high) || !std::isfinite(high - low))
    refuse(text("histogram: the edges ", low, " and ", high, " are not finite and ascending"));
}

void check_association(const association_losses& losses, int keys, int capacity) {
  if (losses.bad_keys != 0) {
    refuse(text("associate: key ", losses.a_bad_key, " is outside the association's ", keys,
                " keys; pairs left out: ", losses.bad_keys));
  }
  if (losses.beyond_capacity != 0) {
    refuse(text("associate: ", static_cast<std::uint64_t>(capacity) + losses.beyond_capacity,
                " values exceed the capacity of ", capacity));
  }
}

void throw_row_outside(const char* structure, std::int64_t row, int rows) {
  refuse(text("row ", row, " of ", structure, " is outside the view's ", rows, " rows"));
}

void throw_misuse(const char* structure, const char* first, const char* second) {
  refuse(text(structure, ": ", first, second));
}

}  // namespace hc::detail::soa
