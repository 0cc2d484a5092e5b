// Tells a user of `checked` that host code has overtaken a command that is held back.
#pragma once

#include "coherence/storage.hpp"

#include <string_view>

namespace hc::detail {

/// Warns once for each command that writes those bytes and is held back. It takes the storage's lock.
void warn_of_held_back_writer(storage& data, const footprint& part, std::string_view user);

}  // namespace hc::detail
