// Translates element types and devices between hc and DLPack.
#pragma once

#include <hc/complex/number.hpp>
#include <hc/detail/abi/view_exchange.hpp>
#include <hc/half.hpp>

#include <dlpack/dlpack.h>

#include <complex>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>

#if !defined(DLPACK_MAJOR_VERSION) || DLPACK_MAJOR_VERSION != 1
#error "hc needs the header of DLPack 1.0 or a later 1.x"
#endif

namespace hc::detail {

template <class T, class... Choices>
concept is_among = (std::same_as<std::remove_const_t<T>, Choices> || ...);

template <class T>
concept dlpack_complex =
    is_among<T, complex<float>, complex<double>, std::complex<float>, std::complex<double>>;

template <class T>
concept dlpack_element =
    (std::integral<T> && sizeof(T) <= 8) || is_among<T, half, float, double> || dlpack_complex<T>;

template <dlpack_element T>
inline constexpr DLDataType dlpack_type_of = {static_cast<std::uint8_t>(is_among<T, bool>     ? kDLBool
                                                                        : dlpack_complex<T>   ? kDLComplex
                                                                        : !std::integral<T>   ? kDLFloat
                                                                        : std::is_signed_v<T> ? kDLInt
                                                                                              : kDLUInt),
                                              sizeof(T) * 8, 1};

/// As NumPy spells it.
inline std::string name_of_dlpack_type(DLDataType type) {
  std::string bits = std::to_string(type.bits);
  if (type.lanes != 1) bits.append("x").append(std::to_string(type.lanes));
  switch (type.code) {
    case kDLInt: return "int" + bits;
    case kDLUInt: return "uint" + bits;
    case kDLFloat: return "float" + bits;
    case kDLBfloat: return "bfloat" + bits;
    case kDLComplex: return "complex" + bits;
    case kDLBool: return bits == "8" ? "bool" : "bool" + bits;
    default: return "DLPack's type " + std::to_string(type.code) + " of " + bits + " bits";
  }
}

inline DLDevice dlpack_device_of(memory_place place) {
  switch (place.type) {
    case memory_place::kind::cuda: return {kDLCUDA, place.ordinal};
    case memory_place::kind::rocm: return {kDLROCM, place.ordinal};
    case memory_place::kind::checked: return {kDLExtDev, place.ordinal};
    default: return {kDLCPU, 0};
  }
}

/// The `home` of an `imported_range` on that device. Nothing if hc cannot use its memory.
inline std::optional<accelerator_view> home_for_dlpack(DLDevice where) {
  memory_place place = {.ordinal = where.device_id};
  switch (where.device_type) {
    case kDLCPU:
    case kDLCUDAHost:
    case kDLROCMHost: return accelerator_view();
    case kDLCUDA:
    case kDLCUDAManaged: place.type = memory_place::kind::cuda; break;
    case kDLROCM: place.type = memory_place::kind::rocm; break;
    case kDLExtDev: place.type = memory_place::kind::checked; break;
    default: return std::nullopt;
  }
  accelerator_view home = import_queue(place);
  return home ? std::optional(std::move(home)) : std::nullopt;
}

/// For a device that `home_for_dlpack` refuses.
inline std::string foreign_device_problem(DLDevice where) {
  const DLDeviceType type = where.device_type;
  const std::string kind = type == kDLCUDA || type == kDLCUDAManaged ? "CUDA device "
                           : type == kDLROCM                         ? "ROCm device "
                                             : "DLPack's device type " + std::to_string(type) + ", device ";
  return "is on " + kind + std::to_string(where.device_id) + ", for which hc has no accelerator";
}

}  // namespace hc::detail
