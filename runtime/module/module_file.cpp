#include "module/module_file.hpp"

#include "module/descriptor.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <boost/crc.hpp>

#include <charconv>
#include <cstdint>
#include <optional>

namespace hc::detail {
namespace {

// The first line is the same in every format: "hc-module <checksum> <size>\n", both of all that follows it.
constexpr std::string_view magic = "hc-module ";
constexpr std::size_t checksum_digits = 10;
constexpr std::size_t size_digits = 20;
constexpr std::size_t size_position = magic.size() + checksum_digits + 1;
constexpr std::size_t first_line_bytes = size_position + size_digits + 1;

constexpr std::string_view known_format = "1";

std::string padded(std::uint64_t number, std::size_t digits) {
  const std::string plain = std::to_string(number);
  return std::string(digits - plain.size(), '0') + plain;
}

/// The checksum of POSIX cksum.
std::uint32_t checksum_of(std::string_view bytes) {
  boost::crc_optimal<32, 0x04C11DB7, 0, 0xFFFFFFFF, false, false> sum;
  sum.process_bytes(bytes.data(), bytes.size());
  for (std::size_t size = bytes.size(); size != 0; size >>= 8)
    sum.process_byte(static_cast<unsigned char>(size));
  return sum.checksum();
}

std::optional<std::uint64_t> declared_size(std::string_view bytes) {
  if (bytes.size() < first_line_bytes) return std::nullopt;
  std::uint64_t size = 0;
  const char* const last = bytes.data() + size_position + size_digits;
  const auto [end, error] = std::from_chars(last - size_digits, last, size);
  return error == std::errc() && end == last ? std::optional(size) : std::nullopt;
}

/// A module whose magic is damaged still states its own size.
void require_module(const std::string& file, std::string_view start, std::size_t file_bytes) {
  if (start.empty()) refuse_module(file, "the file is empty");
  if (magic.starts_with(start.substr(0, magic.size()))) return;
  if (declared_size(start) == file_bytes - first_line_bytes) return;
  refuse_module(
      file, "not an hc module",
      start.starts_with("\177ELF") ? ", but a plain program or library: build it with hc_add_module" : "");
}

/// Appends until there are `size` bytes or the file ends.
void read_up_to(const std::string& file, const descriptor& source, std::size_t size, std::string& bytes) {
  std::size_t filled = bytes.size();
  bytes.resize(std::max(size, filled));
  while (filled < size) {
    const ssize_t count = ::read(source.number(), bytes.data() + filled, size - filled);
    if (count == 0) break;
    if (count < 0 && errno != EINTR) refuse_module(file, "cannot read it: ", last_system_error());
    if (count > 0) filled += static_cast<std::size_t>(count);
  }
  bytes.resize(filled);
}

/// Returns what follows the first line.
std::string_view verified(const std::string& file, std::string_view bytes) {
  if (bytes.size() < first_line_bytes) {
    refuse_module(file, "the file is cut short: it ends in its first line, after ", bytes.size(), " bytes");
  }
  const std::string_view rest = bytes.substr(first_line_bytes);
  const std::string checksum = padded(checksum_of(rest), checksum_digits);
  if (bytes.starts_with(text(magic, checksum, ' ', padded(rest.size(), size_digits), '\n'))) return rest;

  const std::optional<std::uint64_t> size = declared_size(bytes);
  if (!size || bytes.substr(magic.size(), checksum_digits) == checksum) {
    refuse_module(file, "the file is damaged in its first line");
  }
  if (rest.size() < *size) {
    refuse_module(file, "the file is cut short: it has ", bytes.size(), " bytes of ",
                  first_line_bytes + *size);
  }
  if (rest.size() > *size) {
    refuse_module(file, "the file is damaged: it has ", bytes.size(), " bytes, and should end after ",
                  first_line_bytes + *size);
  }
  refuse_module(file, "the file is damaged: its checksum does not match");
}

}  // namespace

const std::vector<std::string>& values_of(const module_description& description, std::string_view key) {
  static const auto& none = *new std::vector<std::string>;
  const auto found = description.find(key);
  return found != description.end() ? found->second : none;
}

std::string read_module_file(const std::string& file) {
  // Without O_NONBLOCK, opening a pipe would wait for a writer.
  const descriptor source(::open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat facts = {};
  if (!source.is_open() || ::fstat(source.number(), &facts) != 0) {
    refuse_module(file, "cannot open it: ", last_system_error());
  }
  if (!S_ISREG(facts.st_mode)) {
    refuse_module(file, "not an hc module, but a ", S_ISDIR(facts.st_mode) ? "folder" : "device or pipe");
  }
  const auto size = static_cast<std::size_t>(facts.st_size);
  std::string bytes;
  read_up_to(file, source, first_line_bytes, bytes);
  require_module(file, bytes, size);
  read_up_to(file, source, size, bytes);
  return bytes;
}

module_contents unpack_module(const std::string& file, std::string_view bytes) {
  std::string_view rest = verified(file, bytes);
  const auto next_line = [&] {
    const std::size_t end = rest.find('\n');
    if (end == std::string_view::npos) refuse_module(file, "the file is damaged: its description has no end");
    const std::string_view line = rest.substr(0, end);
    rest.remove_prefix(end + 1);
    const std::size_t space = std::min(line.find(' '), line.size());
    return std::pair<std::string, std::string>(line.substr(0, space), line.substr(std::min(space + 1, end)));
  };

  module_contents contents;
  auto line = next_line();
  if (line.first != "format") refuse_module(file, "the file is damaged: it does not state its format");
  if (line.second != known_format) {
    refuse_build(file, "it has format version ", line.second, ", and this hc reads version ", known_format);
  }
  for (; !line.first.empty(); line = next_line()) contents.description[line.first].push_back(line.second);
  for (const char* const key : {"abi", "processor", "standard_library"}) {
    if (!contents.description.contains(key)) {
      refuse_module(file, "the file is damaged: it does not state its ", key);
    }
  }
  contents.image = rest;
  return contents;
}

}  // namespace hc::detail
