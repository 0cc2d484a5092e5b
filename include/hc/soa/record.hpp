// What the templates of structures of arrays take as their record.
#pragma once

#include <hc/detail/platform.hpp>

namespace hc::soa {

/// A structure that `HC_SOA` declared, const or not.
template <class Record>
concept declared = requires { typename Record::hc_fields; };

}  // namespace hc::soa
