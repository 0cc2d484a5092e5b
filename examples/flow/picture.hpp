// Writes a slice of a field as a picture.
#pragma once

#include <hc/array_view.hpp>
#include <hc/copy.hpp>

#include <png.h>

#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

namespace flow {

/// A PNG of at least 512 pixels a side, from black at the lowest value through red and yellow to white.
inline void write_picture(const std::string& path, const hc::array_view<const double, 2>& slice) {
  std::vector<double> values(slice.size());
  hc::copy(slice, values.data());
  const auto [lowest, highest] = std::ranges::minmax(values);
  const int zoom = 511 / slice.extent[1] + 1;
  const int width = slice.extent[1] * zoom;
  const int height = slice.extent[0] * zoom;
  std::vector<std::uint8_t> pixels;
  for (int at = 0; at < width * height; ++at) {
    const double value = slice(at / width / zoom, at % width / zoom);
    const double level = highest > lowest ? 3 * (value - lowest) / (highest - lowest) : 0;
    for (const int channel : {0, 1, 2})
      pixels.push_back(static_cast<std::uint8_t>(255 * std::clamp(level - channel, 0., 1.)));
  }
  png_image image = {};
  image.version = PNG_IMAGE_VERSION;
  image.width = static_cast<png_uint_32>(width);
  image.height = static_cast<png_uint_32>(height);
  image.format = PNG_FORMAT_RGB;
  if (png_image_write_to_file(&image, path.c_str(), 0, pixels.data(), 0, nullptr) == 0)
    throw std::runtime_error("could not write " + path + ": " + image.message);
}

}  // namespace flow
