#include "image_file.hpp"

#include <libexif/exif-data.h>
#include <turbojpeg.h>

#include <memory>
#include <new>
#include <string_view>

namespace {

class jpeg_codec {
 public:
  explicit jpeg_codec(tjhandle handle) : handle_(handle, tjDestroy) {
    if (!handle_) throw std::bad_alloc();
  }

  tjhandle get() const { return handle_.get(); }

  /// A warning usually means lost pixels, so it is an error too, except for mere padding between markers.
  void require(int status, const char* problem) const {
    if (status == 0) return;
    const std::string message = tjGetErrorStr2(get());
    const bool is_padding =
        tjGetErrorCode(get()) == TJERR_WARNING && message.find("extraneous") != std::string::npos;
    if (!is_padding) throw std::runtime_error(std::string(problem) + " (" + message + ")");
  }

 private:
  std::unique_ptr<void, int (*)(tjhandle)> handle_;
};

/// From 1, which is upright, to 8.
int orientation_of(const file_bytes& bytes) {
  const std::unique_ptr<ExifData, void (*)(ExifData*)> exif(
      exif_data_new_from_data(bytes.data(), static_cast<unsigned>(bytes.size())), exif_data_unref);
  const ExifEntry* const entry =
      exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) return 1;
  return exif_get_short(entry->data, exif_data_get_byte_order(exif.get()));
}

image turned_upright(image stored, int orientation) {
  if (orientation < 2 || orientation > 8) return stored;
  const bool swaps_axes = orientation >= 5;
  const bool mirrors_x = orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
  const bool mirrors_y = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  image upright = swaps_axes ? image(stored.height, stored.width) : image(stored.width, stored.height);
  for (int y = 0; y < stored.height; ++y) {
    for (int x = 0; x < stored.width; ++x) {
      const int across = mirrors_x ? stored.width - 1 - x : x;
      const int down = mirrors_y ? stored.height - 1 - y : y;
      (swaps_axes ? upright.at(down, across) : upright.at(across, down)) = stored.at(x, y);
    }
  }
  return upright;
}

/// JPEG files store the inks inverted.
pixel from_cmyk(pixel inks) {
  const auto with_black = [&](int ink) { return static_cast<std::uint8_t>(ink * inks.alpha / 255); };
  return {with_black(inks.red), with_black(inks.green), with_black(inks.blue), 255};
}

}  // namespace

image decode_jpeg(const file_bytes& bytes) {
  constexpr const char* problem = "the JPEG file is damaged or of an unusual kind";
  const jpeg_codec jpeg(tjInitDecompress());
  int width = 0;
  int height = 0;
  int subsampling = 0;
  int colours = 0;
  const int status =
      tjDecompressHeader3(jpeg.get(), bytes.data(), bytes.size(), &width, &height, &subsampling, &colours);
  // It also fails, with the size filled in, on a subsampling that it has no name for but can decode.
  if (width == 0) jpeg.require(status, problem);
  if (width == 0) throw std::runtime_error("the JPEG file is damaged (it ends before the picture)");
  const bool is_cmyk = colours == TJCS_CMYK || colours == TJCS_YCCK;
  image picture(width, height);
  jpeg.require(tjDecompress2(jpeg.get(), bytes.data(), bytes.size(), &picture.pixels.front().red, width, 0,
                             height, is_cmyk ? TJPF_CMYK : TJPF_RGBA, 0),
               problem);
  if (is_cmyk) {
    for (pixel& each : picture.pixels) each = from_cmyk(each);
  }
  return turned_upright(std::move(picture), orientation_of(bytes));
}

file_bytes encode_jpeg(const image& picture) {
  constexpr int quality = 92;
  const jpeg_codec jpeg(tjInitCompress());
  unsigned long size = tjBufSize(picture.width, picture.height, TJSAMP_444);
  file_bytes bytes(size);
  unsigned char* start = bytes.data();
  jpeg.require(tjCompress2(jpeg.get(), &picture.pixels.front().red, picture.width, 0, picture.height,
                           TJPF_RGBA, &start, &size, TJSAMP_444, quality, TJFLAG_NOREALLOC),
               "it cannot be a JPEG file");
  bytes.resize(size);
  return bytes;
}
