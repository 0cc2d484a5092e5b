// Kernels over views, and counts of what they moved.
#pragma once

#include "support/test.hpp"

#include <numeric>
#include <ostream>

namespace test {

using matrix = hc::array_view<int, 2, hc::layout::strided>;
using const_matrix = hc::array_view<const int, 2, hc::layout::strided>;

/// `cell = cell * factor + term`
hc::completion_future update(const hc::accelerator_view& queue, const hc::array_view<int>& cells, int factor,
                             int term);
hc::completion_future update(const hc::accelerator_view& queue, const matrix& cells, int factor, int term);

/// Reads nothing of `cells`.
hc::completion_future assign(const hc::accelerator_view& queue, const matrix& cells, int value);

/// `to = from`, by a kernel.
hc::completion_future transcribe(const hc::accelerator_view& queue, const const_matrix& from,
                                 const matrix& to);

/// The sum, as a kernel on that queue sees it. Waits.
int sum_on(const hc::accelerator_view& queue, const hc::array_view<const int>& cells);

inline std::vector<int> counting(std::size_t count, int first = 0) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

/// The default accelerator if its memory is separate, else `checked`: on `cpu` nothing ever moves.
inline hc::accelerator with_own_memory() {
  return hc::accelerator().name() == "cpu" ? hc::accelerator("checked") : hc::accelerator();
}

struct moved {
  std::uint64_t to_device = 0;
  std::uint64_t to_host = 0;

  bool operator==(const moved&) const = default;
  friend std::ostream& operator<<(std::ostream& out, const moved& bytes) {
    return out << bytes.to_device << " bytes to the device, " << bytes.to_host << " to the host";
  }
};

class transfer_meter {
 public:
  explicit transfer_meter(const hc::accelerator& device) : device_(device), last_(device.transfers()) {}

  /// Since the last call.
  moved take() {
    const hc::transfer_counts before = std::exchange(last_, device_.transfers());
    copies = last_.copies - before.copies;
    return {last_.bytes_to_device - before.bytes_to_device, last_.bytes_to_host - before.bytes_to_host};
  }

  std::uint64_t copies = 0;  ///< In what `take` returned last.

 private:
  hc::accelerator device_;
  hc::transfer_counts last_;
};

}  // namespace test
