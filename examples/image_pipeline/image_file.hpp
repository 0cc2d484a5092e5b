// Reads and writes PNG and JPEG files. Every error is a one-line std::runtime_error.
#pragma once

#include "image.hpp"

#include <filesystem>
#include <vector>

/// Knows the format by the content, whatever the file is called.
image read_image(const std::filesystem::path& path);

/// Throws unless the name ends in .png, .jpg or .jpeg.
void check_output_name(const std::filesystem::path& path);

/// A file that is there already is replaced only once the new one is whole.
void write_image(const std::filesystem::path& path, const image& picture);

using file_bytes = std::vector<unsigned char>;

image decode_png(const file_bytes& bytes);
file_bytes encode_png(const image& picture);

/// Turns the picture upright as its Exif data says.
image decode_jpeg(const file_bytes& bytes);
file_bytes encode_jpeg(const image& picture);
