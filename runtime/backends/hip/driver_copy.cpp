#include "backends/hip/driver_copy.hpp"

#include "backends/hip/status.hpp"

#include <cstdint>
#include <utility>

namespace hc::detail::hip {
namespace {

copy_work with_rows_and_planes_swapped(copy_work copy) noexcept {
  std::swap(copy.rows, copy.planes);
  std::swap(copy.source_pitch, copy.source_plane_pitch);
  std::swap(copy.destination_pitch, copy.destination_plane_pitch);
  return copy;
}

bool fits_2d_copy(const copy_work& copy) noexcept {
  const auto fits = [&](std::size_t pitch) { return pitch >= copy.bytes && pitch < INT32_MAX; };
  return fits(copy.source_pitch) && fits(copy.destination_pitch);
}

/// The driver takes the distance between planes as a whole number of rows.
bool fits_3d_copy(const copy_work& copy) noexcept {
  const auto fits = [&](std::size_t pitch, std::size_t plane_pitch) {
    return plane_pitch % pitch == 0 && plane_pitch / pitch >= copy.rows;
  };
  return fits_2d_copy(copy) && fits(copy.source_pitch, copy.source_plane_pitch) &&
         fits(copy.destination_pitch, copy.destination_plane_pitch);
}

void copy_3d(const copy_work& copy, hipStream_t stream) {
  hipMemcpy3DParms box = {};
  box.srcPtr = {const_cast<void*>(copy.source), copy.source_pitch, copy.bytes,
                copy.source_plane_pitch / copy.source_pitch};
  box.dstPtr = {copy.destination, copy.destination_pitch, copy.bytes,
                copy.destination_plane_pitch / copy.destination_pitch};
  box.extent = {copy.bytes, copy.rows, copy.planes};
  box.kind = hipMemcpyDefault;
  check(hipMemcpy3DAsync(&box, stream), "hipMemcpy3DAsync");
}

void copy_plane(const copy_work& copy, hipStream_t stream) {
  if (copy.rows > 1 && fits_2d_copy(copy)) {
    return check(hipMemcpy2DAsync(copy.destination, copy.destination_pitch, copy.source, copy.source_pitch,
                                  copy.bytes, copy.rows, hipMemcpyDefault, stream),
                 "hipMemcpy2DAsync");
  }
  for (std::size_t row = 0; row < copy.rows; ++row) {
    const copy_work one = copy.some_rows(row, 1);
    check(hipMemcpyAsync(one.destination, one.source, one.bytes, hipMemcpyDefault, stream), "hipMemcpyAsync");
  }
}

}  // namespace

copy_work simplified(copy_work copy) noexcept {
  if (copy.source_plane_pitch == copy.rows * copy.source_pitch &&
      copy.destination_plane_pitch == copy.rows * copy.destination_pitch)
    copy.rows *= std::exchange(copy.planes, 1);
  // Twice, because the planes take the place of rows that were merged.
  for (int pass = 0; pass < 2; ++pass) {
    if (copy.source_pitch == copy.bytes && copy.destination_pitch == copy.bytes)
      copy.bytes *= std::exchange(copy.rows, 1);
    if (copy.rows == 1) copy = with_rows_and_planes_swapped(copy);
  }
  return copy;
}

void copy_with_driver(const copy_work& strided, hipStream_t stream) {
  const copy_work copy = simplified(strided);
  if (copy.planes == 1) return copy_plane(copy, stream);
  const copy_work swapped = with_rows_and_planes_swapped(copy);
  if (fits_3d_copy(copy)) return copy_3d(copy, stream);
  if (fits_3d_copy(swapped)) return copy_3d(swapped, stream);
  const bool swaps = fits_2d_copy(swapped) && (swapped.planes < copy.planes || !fits_2d_copy(copy));
  const copy_work& chosen = swaps ? swapped : copy;
  for (std::size_t plane = 0; plane < chosen.planes; ++plane)
    copy_plane(chosen.some_planes(plane, 1), stream);
}

}  // namespace hc::detail::hip
