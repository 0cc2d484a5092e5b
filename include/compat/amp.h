// C++ AMP. Its types wrap hc's, and do not derive from them, so that unqualified calls never find hc's
// functions.
#pragma once

#include <hc/amp/accelerator.hpp>
#include <hc/amp/array.hpp>
#include <hc/amp/array_view.hpp>
#include <hc/amp/copy.hpp>
#include <hc/amp/extent.hpp>
#include <hc/amp/parallel_for_each.hpp>
#include <hc/amp/tiles.hpp>
#include <hc/atomic_functions.hpp>
#include <hc/detail/amp_direct3d.hpp>
#include <hc/detail/old_captures.hpp>
#include <hc/detail/old_includes.hpp>
#include <hc/detail/old_markers.hpp>
#include <hc/detail/old_positions.hpp>
#include <hc/exception.hpp>

namespace Concurrency {

using hc::accelerator_view_removed;
using hc::invalid_compute_domain;
using hc::out_of_memory;
using hc::runtime_exception;
using hc::unsupported_feature;

using hc::atomic_compare_exchange;
using hc::atomic_exchange;
using hc::atomic_fetch_add;
using hc::atomic_fetch_and;
using hc::atomic_fetch_dec;
using hc::atomic_fetch_inc;
using hc::atomic_fetch_max;
using hc::atomic_fetch_min;
using hc::atomic_fetch_or;
using hc::atomic_fetch_sub;
using hc::atomic_fetch_xor;

/// hc finishes its work at exit by itself.
inline void amp_uninitialize() {}

}  // namespace Concurrency
