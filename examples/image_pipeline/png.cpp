#include "image_file.hpp"

#include <png.h>

#include <algorithm>
#include <new>
#include <span>

namespace {

/// On libpng's full interface: its simplified one garbles interlaced files of 16 bits.
class png_reader {
 public:
  explicit png_reader(const file_bytes& bytes)
      : unread_(bytes),
        read_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error, on_warning)),
        info_(png_create_info_struct(read_)) {
    if (info_ == nullptr) throw std::bad_alloc();
    png_set_read_fn(read_, this, on_read);
  }
  png_reader(const png_reader&) = delete;
  png_reader& operator=(const png_reader&) = delete;
  ~png_reader() { png_destroy_read_struct(&read_, &info_, nullptr); }

  png_uint_32 width() const { return png_get_image_width(read_, info_); }
  png_uint_32 height() const { return png_get_image_height(read_, info_); }

  /// libpng reports an error by jumping out of `calls`, which must therefore own nothing.
  template <class Calls>
  void guard(Calls calls) {
    if (setjmp(png_jmpbuf(read_)) != 0) throw std::runtime_error("the PNG file is damaged (" + error_ + ")");
    calls(read_, info_);
  }

 private:
  static void on_error(png_structp read, png_const_charp message) {
    static_cast<png_reader*>(png_get_error_ptr(read))->error_ = message;
    png_longjmp(read, 1);
  }

  static void on_warning(png_structp /*read*/, png_const_charp /*message*/) {}

  static void on_read(png_structp read, png_bytep out, std::size_t count) {
    auto& unread = static_cast<png_reader*>(png_get_io_ptr(read))->unread_;
    if (count > unread.size()) png_error(read, "it ends early");
    std::copy_n(unread.begin(), count, out);
    unread = unread.subspan(count);
  }

  std::span<const unsigned char> unread_;
  std::string error_;
  png_structp read_;
  png_infop info_;
};

}  // namespace

image decode_png(const file_bytes& bytes) {
  png_reader png(bytes);
  png.guard([](png_structp read, png_infop info) {
    png_read_info(read, info);
    png_set_expand(read);
    png_set_scale_16(read);
    png_set_gray_to_rgb(read);
    png_set_add_alpha(read, 255, PNG_FILLER_AFTER);
    png_set_interlace_handling(read);
    png_read_update_info(read, info);
  });
  image picture(png.width(), png.height());
  std::vector<png_bytep> rows(static_cast<std::size_t>(picture.height));
  for (int y = 0; y < picture.height; ++y) rows[y] = &picture.at(0, y).red;
  png.guard([&](png_structp read, png_infop /*info*/) { png_read_image(read, rows.data()); });
  return picture;
}

file_bytes encode_png(const image& picture) {
  png_image png = {};
  png.version = PNG_IMAGE_VERSION;
  png.width = static_cast<png_uint_32>(picture.width);
  png.height = static_cast<png_uint_32>(picture.height);
  png.format = PNG_FORMAT_RGBA;
  png.flags = PNG_IMAGE_FLAG_FAST;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
  file_bytes bytes(size);
  if (png_image_write_to_memory(&png, bytes.data(), &size, 0, picture.pixels.data(), 0, nullptr) == 0) {
    throw std::runtime_error(std::string("it cannot be a PNG file (") + png.message + ")");
  }
  bytes.resize(size);
  return bytes;
}
