// The C++ listings of Michael Wolfe's "Deep Copy in OpenACC", in their order.
#include "present/helpers.hpp"

namespace article_test {

using test::moved;
using test::on_device;

struct points1 {
  float* x;
  float* y;
  float* z;
  float coefx;
  float coefy;
  float coefz;
  std::size_t n;
};

struct mvect {
  float* start;
  float* end;
  float* current;
};

constexpr std::size_t n = 50;
constexpr std::size_t array_bytes = n * sizeof(float);

/// A structure, its arrays, and the calls that the listings repeat for each member.
struct listing {
  std::vector<float> xs = std::vector<float>(n, 1);
  std::vector<float> ys = std::vector<float>(n, 2);
  std::vector<float> zs = std::vector<float>(n, 3);
  points1 p1 = {xs.data(), ys.data(), zs.data(), 10, 100, 1000, n};
  hc::data_environment env = test::separate_environment();
  std::array<float**, 3> members = {&p1.x, &p1.y, &p1.z};

  void copyin_members() const {
    for (float** const member : members) env.copyin(*member, p1.n);
  }
  void copyout_members() const {
    for (float** const member : members) env.copyout(*member, p1.n);
  }

  void run_loop() const {
    const points1* const p = env.device_ptr(&p1);
    hc::parallel_for_each(env.get_accelerator_view(), hc::extent<1>(n), [=] HC_FN(hc::index<1> at) {
      const int i = at[0];
      p->x[i] = p->coefx * p->x[i] + p->coefy * p->y[i] + p->coefz * p->z[i];
    });
  }

  void expect_attached(std::size_t count) const {
    for (float** const member : members) {
      EXPECT_EQ(env.attach_count(member), count);
      EXPECT_EQ(on_device(env, *member), count != 0 ? env.device_ptr(*member) : *member);
    }
  }

  void expect_result() const {
    EXPECT_EQ(xs, std::vector<float>(n, 3210));
    EXPECT_EQ(std::tuple(p1.x, p1.y, p1.z), std::tuple(xs.data(), ys.data(), zs.data()));
    EXPECT_FALSE(env.is_present(&p1) || env.is_present(p1.x) || env.is_present(p1.y) || env.is_present(p1.z));
  }
};

HC_TEST(deep_copy_article, flattens_the_structure) {
  const listing it;
  float* const px = it.env.copyin(it.p1.x, n);
  const float* const py = it.env.copyin(it.p1.y, n);
  const float* const pz = it.env.copyin(it.p1.z, n);
  hc::parallel_for_each(it.env.get_accelerator_view(), hc::extent<1>(n), [=] HC_FN(hc::index<1> i) {
    px[i[0]] = 10 * px[i[0]] + 100 * py[i[0]] + 1000 * pz[i[0]];
  });
  EXPECT_EQ(it.xs[0], 1);
  it.copyout_members();
  it.expect_result();
}

/// The routine and the clause are the same call here.
HC_TEST(deep_copy_article, attaches_and_detaches_explicitly) {
  listing it;
  it.copyin_members();
  it.env.copyin(&it.p1, 1);
  it.expect_attached(0);
  for (float** const member : it.members) EXPECT_TRUE(it.env.attach(member));
  it.expect_attached(1);
  it.run_loop();

  for (float** const member : it.members) it.env.detach(member);
  it.expect_attached(0);
  it.copyout_members();
  it.env.copyout(&it.p1, 1);
  it.expect_result();
}

HC_TEST(deep_copy_article, attaches_and_detaches_implicitly) {
  listing it;
  it.env.copyin(&it.p1, 1);
  it.copyin_members();
  it.expect_attached(1);
  it.run_loop();

  it.copyout_members();
  it.expect_attached(0);
  it.env.copyout(&it.p1, 1);
  it.expect_result();
}

HC_TEST(deep_copy_article, loops_over_an_array_of_structures) {
  constexpr int m = 4;
  const hc::data_environment env = test::separate_environment();
  std::vector<std::vector<float>> arrays;
  std::vector<points1> structures;
  for (std::size_t k = 0; k < m; ++k) {
    const auto add = [&](float value) { return arrays.emplace_back(k + 1, value).data(); };
    structures.push_back({add(0), add(static_cast<float>(k)), add(0.5), 0, 0, 0, k + 1});
  }
  points1* const p2 = structures.data();
  const points1* const device = env.copyin(p2, m);
  for (int k = 0; k < m; ++k) {
    for (float** const member : {&p2[k].x, &p2[k].y, &p2[k].z}) env.copyin(*member, p2[k].n);
  }
  hc::parallel_for_each(env.get_accelerator_view(), hc::extent<1>(m), [=] HC_FN(hc::index<1> k) {
    const points1& p = device[k[0]];
    for (std::size_t i = 0; i < p.n; ++i) p.x[i] = p.y[i] + p.z[i];
  });
  for (int k = 0; k < m; ++k) {
    for (float** const member : {&p2[k].x, &p2[k].y, &p2[k].z}) env.copyout(*member, p2[k].n);
  }
  env.copyout(p2, m);
  EXPECT_EQ(arrays[9], std::vector<float>(4, 3.5));
  EXPECT_EQ(p2[3].x, arrays[9].data());
}

HC_TEST(deep_copy_article, attaches_relative_to_the_start_of_adjacent_blocks) {
  const hc::data_environment env = test::separate_environment();
  std::vector<float> both(2 * n, 0);
  mvect v1 = {both.data(), &both[n], nullptr};
  mvect v2 = {&both[n], both.data() + 2 * n, nullptr};
  for (mvect* const v : {&v1, &v2}) {
    env.copyin(v, 1);
    env.copyin(v->start, v->end - v->start);
    EXPECT_TRUE(env.attach_relative(&v->end, v->start));
  }
  EXPECT_NE(on_device(env, v1.end), on_device(env, v2.start));
  EXPECT_EQ(on_device(env, v2.end), env.device_ptr(v2.start) + n);

  const mvect* const v = env.device_ptr(&v1);
  for (v1.current = v1.start; v1.current < v1.end; ++v1.current) {
    env.attach(&v1.current);
    EXPECT_EQ(env.attach_count(&v1.current), 1U);
    hc::parallel_for_each(env.get_accelerator_view(), hc::extent<1>(1), [=] HC_FN(hc::index<1> i) {
      v->current[i[0]] = static_cast<float>(v->end - v->current);
    });
  }
  for (mvect* const each : {&v1, &v2}) {
    env.copyout(each->start, n);
    env.copyout(each, 1);
  }
  for (std::size_t i = 0; i < n; ++i) ASSERT_EQ(both[i], static_cast<float>(n - i));
  EXPECT_EQ(v1.end, v2.start);
}

HC_TEST(deep_copy_article, updates_a_parent_with_no_pitfall) {
  listing it;
  it.env.copyin(&it.p1, 1);
  it.copyin_members();
  test::set_on_device(it.env, it.p1.coefy, 7);
  it.env.update_host(&it.p1, 1);
  EXPECT_EQ(it.p1.coefy, 7);
  EXPECT_EQ(it.p1.x, it.xs.data());

  it.p1.coefy = 100;
  it.env.update_device(&it.p1, 1);
  it.expect_attached(1);
  it.run_loop();

  // In the wrong order too.
  it.env.copyout(&it.p1, 1);
  it.copyout_members();
  it.expect_result();
}

void foo(const hc::data_environment& env, points1* q) {
  env.copyin(q, 1);
  for (float** const member : {&q->x, &q->y, &q->z}) env.copyin(*member, q->n);
  EXPECT_EQ(env.attach_count(&q->y), 2U);
  for (float** const member : {&q->x, &q->y, &q->z}) env.copyout(*member, q->n);
  env.remove(q, 1);
}

HC_TEST(deep_copy_article, counts_attachments) {
  listing it;
  test::transfer_meter meter(it.env.get_accelerator_view().get_accelerator());
  it.env.copyin(&it.p1, 1);
  it.copyin_members();
  EXPECT_EQ(meter.take(), (moved{.to_device = sizeof(points1) + 3 * (array_bytes + sizeof(float*))}));
  foo(it.env, &it.p1);
  EXPECT_EQ(meter.take(), moved());
  it.expect_attached(1);
  it.run_loop();
  it.copyout_members();
  it.env.copyout(&it.p1, 1);
  it.expect_result();
}

HC_TEST(deep_copy_article, finalizes) {
  listing it;
  it.env.copyin(&it.p1, 1);
  for (int round = 0; round < 3; ++round) it.copyin_members();
  it.expect_attached(3);
  it.run_loop();
  it.env.detach(&it.p1.z, hc::finalize);
  EXPECT_EQ(on_device(it.env, it.p1.z), it.p1.z);
  for (float** const member : it.members) it.env.copyout(*member, n, hc::finalize);
  it.expect_attached(0);
  it.env.remove(&it.p1, 1);
  it.expect_result();
}

}  // namespace article_test
