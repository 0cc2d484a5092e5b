// What old programs write before, or beside, the headers that the other tests use.
int doubled_before_any_header(int value) restrict(amp, cpu) { return 2 * value; }

#if !__HCC__ || !__HCC_HC__ || !__KALMAR_HC__ || !__KALMAR_CC__
#error "HCC's macros must be defined before any header"
#endif

#include "support/test.hpp"

#include <hcc/hc_defines.h>
static_assert(sizeof(hc::half) == 2 && __hcc_backend__ == HCC_BACKEND_AMDGPU);

#include <hcc/amp.h>
#include <hcc/coordinate>
#include <hcc/experimental/execution_policy>
#include <hcc/hc.hpp>
#include <hcc/hc_am.hpp>
#include <hcc/hc_short_vector.hpp>

namespace {

/// As in a multigrid solver.
int restrict(int fine, int factor) { return fine / factor; }
int restrict() { return 1; }

struct particle;
struct world {
  hc::array<particle>* particles;
  concurrency::array<particle>* old_particles;
  hc::array_view<const particle> all;
};
struct particle {
  float mass;
};

TEST(spellings, restrict_marks_a_function_or_names_one) {
  const int amplitude = 8;
  EXPECT_EQ(doubled_before_any_header(restrict(amplitude, 2) + restrict()), 10);
  EXPECT_EQ(float(NORM_MIN) + float(UNORM_MAX), 0);
}

TEST(spellings, an_array_is_named_before_its_elements_are_complete) {
  const particle one = {3};
  hc::array<particle> store(1, &one);
  EXPECT_EQ((world{&store, nullptr, store}.all[0].mass), 3);
}

TEST(spellings, an_array_adopts_a_pointer_to_void_and_copies_from_any_other) {
  void* const raw = hc::am_alloc(8 * sizeof(float), hc::accelerator(), 0);
  EXPECT_EQ((hc::array<float>(8, raw).accelerator_pointer()), raw);
  hc::am_free(raw);
  float value = 2;
  const hc::array<float> copy(1, &value);
  value = 3;
  EXPECT_EQ(copy[0], 2);
}

TEST(spellings, an_array_on_the_host_needs_no_access_type) {
  using namespace concurrency;
  array<int> local(4, accelerator(accelerator::cpu_accelerator).default_view, access_type_none);
  local[2] = 9;
  EXPECT_EQ(local.data()[2], 9);
}

TEST(spellings, a_kernel_may_change_its_own_copy_and_an_empty_launch_may_have_empty_tiles) {
  struct stepper {
    hc::array_view<int> out;
    int step;
    void operator()(hc::index<1>& i) [[hc]] { out[i] = ++step; }
  };
  const stepper kernel = {hc::array_view<int>(3), 4};
  hc::parallel_for_each(test::new_queue(), kernel.out.extent, kernel);
  EXPECT_EQ(kernel.out[0] + kernel.out[1] + kernel.out[2], 15);
  const auto idle = [](hc::tiled_index<1> /*at*/) [[hc]] {};
  hc::parallel_for_each(hc::extent<1>(0).tile(0), idle).get();
  EXPECT_ERROR(hc::invalid_compute_domain, hc::parallel_for_each(hc::extent<1>(1).tile(0), idle),
               "not positive");
}

}  // namespace
