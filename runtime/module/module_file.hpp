// Reads and checks the file of a module. docs/modules.md has the format.
#pragma once

#include "base/text.hpp"

#include <hc/exception.hpp>

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace hc::detail {

/// The lines between a module's first and its code: the values of each key.
using module_description = std::map<std::string, std::vector<std::string>, std::less<>>;

/// None if the key is absent.
const std::vector<std::string>& values_of(const module_description& description, std::string_view key);

struct module_contents {
  module_description description;
  std::string_view image;  ///< The shared object, within the bytes that were unpacked.
};

/// Throws unless it is a readable file that starts as a module does.
std::string read_module_file(const std::string& file);

/// Throws if the bytes are cut, damaged or of a format that this hc does not know.
module_contents unpack_module(const std::string& file, std::string_view bytes);

template <class Exception = runtime_exception, class... Parts>
[[noreturn]] void refuse_module(const std::string& file, const Parts&... parts) {
  throw Exception(text("module '", file, "': ", parts...));
}

template <class... Parts>
[[noreturn]] void refuse_build(const std::string& file, const Parts&... parts) {
  refuse_module<unsupported_feature>(file, "incompatible build: ", parts...);
}

}  // namespace hc::detail
