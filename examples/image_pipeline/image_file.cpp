#include "image_file.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <string_view>
#include <system_error>

namespace {

struct file_closer {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using open_file = std::unique_ptr<std::FILE, file_closer>;

[[noreturn]] void throw_errno() { throw std::runtime_error(std::generic_category().message(errno)); }

bool starts_with(const file_bytes& bytes, std::string_view signature) {
  return std::string_view(reinterpret_cast<const char*>(bytes.data()), bytes.size()).starts_with(signature);
}

bool is_png(const file_bytes& bytes) { return starts_with(bytes, "\x89PNG"); }
bool is_jpeg(const file_bytes& bytes) { return starts_with(bytes, "\xFF\xD8\xFF"); }

/// Stops at the first block if that is no picture, so that a huge or endless file is refused at once.
file_bytes read_picture_bytes(const std::filesystem::path& path) {
  const open_file file(std::fopen(path.c_str(), "rb"));
  if (!file) throw_errno();
  file_bytes bytes;
  std::array<unsigned char, 1 << 16> block = {};
  while (std::feof(file.get()) == 0) {
    const std::size_t count = std::fread(block.data(), 1, block.size(), file.get());
    if (std::ferror(file.get()) != 0) throw_errno();
    bytes.insert(bytes.end(), block.data(), block.data() + count);
    if (bytes.empty()) throw std::runtime_error("the file is empty");
    if (!is_png(bytes) && !is_jpeg(bytes)) throw std::runtime_error("it is neither a PNG nor a JPEG file");
  }
  return bytes;
}

std::string extension_of(const std::filesystem::path& path) {
  std::string extension = path.extension();
  std::ranges::transform(extension, extension.begin(),
                         [](unsigned char letter) { return std::tolower(letter); });
  return extension;
}

}  // namespace

image read_image(const std::filesystem::path& path) try {
  const file_bytes bytes = read_picture_bytes(path);
  return is_png(bytes) ? decode_png(bytes) : decode_jpeg(bytes);
} catch (const std::runtime_error& error) {
  throw std::runtime_error("cannot read " + path.string() + ": " + error.what());
}

void check_output_name(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  if (extension == ".png" || extension == ".jpg" || extension == ".jpeg") return;
  throw std::runtime_error("cannot write " + path.string() + ": the name must end in .png, .jpg or .jpeg");
}

void write_image(const std::filesystem::path& path, const image& picture) {
  const std::string partial = path.string() + ".part" + std::to_string(getpid());
  try {
    const file_bytes bytes = extension_of(path) == ".png" ? encode_png(picture) : encode_jpeg(picture);
    open_file file(std::fopen(partial.c_str(), "wb"));
    if (!file || std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size()) throw_errno();
    if (std::fclose(file.release()) != 0 || std::rename(partial.c_str(), path.c_str()) != 0) throw_errno();
  } catch (const std::runtime_error& error) {
    std::remove(partial.c_str());
    throw std::runtime_error("cannot write " + path.string() + ": " + error.what());
  }
}
