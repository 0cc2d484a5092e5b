#pragma once

#include <hc/algorithm.hpp>
#include <hc/bit.hpp>
#include <hc/complex.hpp>
#include <hc/group_algorithm.hpp>
#include <hc/half.hpp>
#include <hc/math.hpp>
#include <hc/module.hpp>
#include <hc/printf.hpp>
#include <hc/profile.hpp>
#include <hc/query.hpp>
#include <hc/random.hpp>
#include <hc/short_vector.hpp>

extern hc::accelerator peer;
extern hc::completion_future done, start;
extern hc::wavefront wave;
extern hc::philox4x32 engine;
extern std::uint64_t seed, bits;
extern std::size_t bytes;
extern void* stream;
extern float value;
extern int lane;

void callback();
