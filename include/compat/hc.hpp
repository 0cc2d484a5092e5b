// HCC's main header. The namespace hc already has nearly all of it.
#pragma once

#include <hc_defines.h>
#include <hc/detail/old_captures.hpp>
#include <hc/detail/old_fences.hpp>
#include <hc/detail/old_includes.hpp>
#include <hc/detail/old_intrinsics.hpp>
#include <hc/detail/old_lanes.hpp>
#include <hc/detail/old_launches.hpp>
#include <hc/detail/old_positions.hpp>
#include <hc/hc.hpp>
