#include "image_file.hpp"

#include <png.h>

namespace {

struct png_codec : png_image {
  png_codec() : png_image{} { version = PNG_IMAGE_VERSION; }
  png_codec(const png_codec&) = delete;
  png_codec& operator=(const png_codec&) = delete;
  ~png_codec() { png_image_free(this); }

  void require(int succeeded, const char* problem) const {
    if (succeeded == 0) throw std::runtime_error(std::string(problem) + " (" + message + ")");
  }
};

}  // namespace

image decode_png(const file_bytes& bytes) {
  png_codec png;
  png.require(png_image_begin_read_from_memory(&png, bytes.data(), bytes.size()), "the PNG file is damaged");
  image picture(png.width, png.height);
  png.format = PNG_FORMAT_RGBA;
  png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
  png.require(png_image_finish_read(&png, nullptr, picture.pixels.data(), 0, nullptr),
              "the PNG file is damaged");
  return picture;
}

file_bytes encode_png(const image& picture) {
  png_codec png;
  png.width = static_cast<png_uint_32>(picture.width);
  png.height = static_cast<png_uint_32>(picture.height);
  png.format = PNG_FORMAT_RGBA;
  png.flags = PNG_IMAGE_FLAG_FAST;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
  file_bytes bytes(size);
  png.require(png_image_write_to_memory(&png, bytes.data(), &size, 0, picture.pixels.data(), 0, nullptr),
              "it cannot be a PNG file");
  bytes.resize(size);
  return bytes;
}
