// The messages of the checks that views make inline.
#include "base/refuse.hpp"
#include "base/text.hpp"

#include <hc/detail/abi/view_link.hpp>
#include <hc/layout.hpp>
#include <hc/pointer_holder.hpp>

#include <span>
#include "base/thread_context.hpp"

namespace hc::detail {
namespace {

template <class Integer>
std::string list_of(const Integer* values, int rank) {
  return list(std::span(values, static_cast<std::size_t>(rank)));
}

}  // namespace

void throw_outside(const char* operation, const int* origin, const int* size, const int* bounds, int rank) {
  refuse(text(operation, size != nullptr ? " of " + list_of(size, rank) + " at " : " ", list_of(origin, rank),
              " is outside the view's extent ", list_of(bounds, rank)));
}

void throw_outside_run(std::int64_t position, std::int64_t size) {
  refuse(text("index (", position, ") is outside the view's extent (", size, ")"));
}

void throw_different_extents(const int* source, const int* destination, int rank) {
  refuse(text("copy: the source's extent ", list_of(source, rank), " differs from the destination's ",
              list_of(destination, rank)));
}

void throw_size(const char* operation, const char* first, std::size_t value, const char* second,
                std::size_t limit) {
  refuse(text(operation, ": ", first, value, second, limit));
}

void throw_pitch(std::int64_t pitch, int length) {
  refuse(text("layout: a pitch of ", pitch, " is less than the length of ", length));
}

void refuse_pointer_holder_in_kernel() {
  if (!this_thread_context.in_host_task) refuse("a kernel may only copy and assign a pointer_holder");
}

void check_strides(const int* extents, const std::int64_t* strides, int rank, int unit_dimension) {
  const auto refuse_strides = [&](const std::string& problem) {
    refuse(text("layout: strides ", list_of(strides, rank), " with extent ", list_of(extents, rank), ": ",
                problem));
  };
  std::int64_t span = 1;
  for (int d = 0; d < rank; ++d) {
    if (extents[d] < 0 || strides[d] < 0) refuse_strides("one is negative");
    if (d == unit_dimension && strides[d] != 1 && extents[d] > 1)
      refuse_strides(text("that of dimension ", d, " must be 1"));
    std::int64_t reach = 0;
    if (__builtin_mul_overflow(strides[d], std::max(extents[d], 1) - 1, &reach) ||
        __builtin_add_overflow(span, reach, &span)) {
      refuse_strides(text("the span exceeds the limit of ", INT64_MAX));
    }
  }
}

}  // namespace hc::detail
