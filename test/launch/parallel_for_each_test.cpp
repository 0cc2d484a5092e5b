#include "support/kernels.hpp"
#include "support/test.hpp"

#include <climits>

namespace test {
namespace {

template <int N>
struct mark_cell {
  hc::extent<N> domain;
  int* cells;

  HC_FN void operator()(const hc::index<N>& position) const {
    std::int64_t offset = 0;
    for (int d = 0; d < N; ++d) offset = offset * domain[d] + position[d];
    cells[offset] += domain.contains(position) ? 1 : 1000;
  }
};

template <int N>
bool visits_each_index_once(const hc::extent<N>& domain) {
  const buffer<int> cells(domain.size() + 1);
  hc::parallel_for_each(new_queue(), domain, mark_cell<N>{domain, cells.get()}).get();
  return cells.count_of(1) == domain.size() && cells[domain.size()] == 0;
}

template <int N>
struct mark_cell_of_range {
  hc::index_range<N> range;
  int* cells;

  HC_FN void operator()(const hc::index<N>& position) const {
    mark_cell<N>{range.extent(), cells}(position - range.lower());
  }
};

template <int N>
bool visits_each_index_once(const hc::index_range<N>& range) {
  const buffer<int> cells(range.size() + 1);
  hc::parallel_for_each(new_queue(), range, mark_cell_of_range<N>{range, cells.get()}).get();
  return cells.count_of(1) == range.size() && cells[range.size()] == 0;
}

HC_TEST(parallel_for_each, runs_exactly_the_range_at_any_rank) {
  EXPECT_TRUE(visits_each_index_once(hc::index_range<1>(-7, 1000)));
  EXPECT_TRUE(visits_each_index_once(hc::index_range<1>(INT_MAX - 300, INT_MAX)));
  EXPECT_TRUE(visits_each_index_once(hc::index_range<1>(INT_MIN, INT_MIN + 300)));
  EXPECT_TRUE(visits_each_index_once(hc::index_range<1>(5, 5)));
  EXPECT_TRUE(visits_each_index_once(hc::index_range<3>({1, -2, 3}, {9, 20, 40})));
  EXPECT_TRUE(visits_each_index_once(hc::index_range<3>({1, 1, 33}, {33, 33, 34})));
  EXPECT_TRUE(visits_each_index_once(hc::index_range<4>({4, 3, 2, 1}, {7, 8, 9, 10})));
}

TEST(index_range, refuses_reversed_bounds_and_lengths_beyond_an_int) {
  EXPECT_ERROR(hc::invalid_compute_domain, hc::index_range<2>({1, 5}, {4, 4}), "(1, 5)", "(4, 4)", "below");
  EXPECT_ERROR(hc::invalid_compute_domain, hc::index_range<1>(-1, INT_MAX), "2147483647", "length");
  EXPECT_ERROR(hc::invalid_compute_domain, hc::index_range<1>(0, std::int64_t{1} << 32), "4294967296");
  constexpr hc::index_range<2> whole(hc::extent<2>(2, 3));
  static_assert(whole == hc::index_range<2>({0, 0}, {2, 3}) && whole.size() == 6);
  static_assert(whole.contains({1, 2}) && !whole.contains({2, 0}) && !whole.contains({0, -1}));
}

struct note_argument {
  int* kind;

  HC_FN void operator()(int /*i*/) const { *kind = 1; }
  HC_FN void operator()(hc::index<1> /*i*/) const { *kind = 2; }
};

HC_TEST(parallel_for_each, takes_counts_and_kernels_of_integers) {
  const hc::accelerator_view queue = new_queue();
  const hc::array_view<int, 3> cells(3, 4, 5);
  const hc::array_view<int> flat = cells.view_as(hc::extent<1>(cells.size()));
  const hc::completion_future counted =
      hc::parallel_for_each(queue, flat.size(), [=] HC_FN(int i) { flat[i] = i; });
  counted.then(queue, hc::index_range<3>({1, 1, 1}, {2, 3, 4}),
               [=] HC_FN(int k, int j, int i) { cells(k, j, i) = -(100 * k + 10 * j + i); });
  for (int at = 0; at < 60; ++at) {
    const int j = at / 5 % 4;
    const int i = at % 5;
    const bool is_inside = at / 20 == 1 && j >= 1 && j < 3 && i >= 1 && i < 4;
    EXPECT_EQ(flat[at], is_inside ? -(100 + 10 * j + i) : at);
  }

  const buffer<int> kinds(2);
  hc::parallel_for_each(queue, 1, note_argument{&kinds[0]});
  hc::parallel_for_each(queue, hc::extent<1>(1), note_argument{&kinds[1]}).get();
  EXPECT_EQ(kinds.values(), (std::vector{1, 2}));
  EXPECT_ERROR(hc::invalid_compute_domain, hc::parallel_for_each(queue, -1, note_argument{}), "negative");
  EXPECT_ERROR(hc::invalid_compute_domain, hc::parallel_for_each(queue, 1LL << 31, note_argument{}),
               "2147483648");
}

HC_TEST(parallel_for_each, names_a_failed_item_of_a_range_by_its_own_index) {
  const hc::array_view<int, 2> cells(8, 8);
  const hc::completion_future done = hc::parallel_for_each(
      queue_on("checked"), hc::index_range<2>({7, 6}, {8, 9}), [=] HC_FN(int j, int i) { cells(j, i) = 0; });
  EXPECT_ERROR(hc::runtime_exception, done.get(), "item (7, 8)");
}

struct flow_state {
  hc::array_view<int, 2> density;
  hc::array_view<int, 2> momentum[2];
};

HC_TEST(parallel_for_each, takes_views_that_were_assigned_to_the_members_of_a_structure) {
  flow_state state;
  EXPECT_EQ(state.density.size(), 0U);
  EXPECT_ERROR(hc::runtime_exception, state.density(0, 0) = 1, "index (0, 0)");
  EXPECT_ERROR(hc::runtime_exception, state.density.synchronize(), "default-constructed");
  hc::copy(state.density, state.momentum[0]);
  state.density = hc::array_view<int, 2>(2, 3);
  state.momentum[1] = hc::array_view<int, 2>(2, 3);
  hc::parallel_for_each(new_queue(), state.density.extent, [=] HC_FN(int j, int i) {
    state.density(j, i) = j + static_cast<int>(state.momentum[0].size());
    state.momentum[1](j, i) = i;
  });
  EXPECT_EQ(state.density(1, 2), 1);
  EXPECT_EQ(state.momentum[1](1, 2), 2);
}

template <class Domain, class Kernel>
concept can_launch = requires(Domain domain, Kernel kernel) { hc::parallel_for_each(domain, kernel); };

template <class Kernel>
concept can_follow = requires(hc::completion_future first, Kernel kernel, hc::grid_launch_parm lp) {
  first.then(kernel, lp, 4, mark_cell<2>());
};

// A count and a structure among a grid launch's arguments are not a domain and a kernel.
static_assert(can_follow<hc::grid_kernel<void(const hc::grid_launch_parm&, int, mark_cell<2>)>>);
static_assert(can_launch<int, note_argument> && !can_launch<hc::extent<2>, note_argument>);

HC_TEST(parallel_for_each, runs_exactly_the_extent_at_any_rank) {
  EXPECT_TRUE(visits_each_index_once(hc::extent<1>(1)));
  EXPECT_TRUE(visits_each_index_once(hc::extent<1>(100003)));
  EXPECT_TRUE(visits_each_index_once(hc::extent<2>(31, 257)));
  EXPECT_TRUE(visits_each_index_once(hc::extent<3>(5, 7, 11)));
  EXPECT_TRUE(visits_each_index_once(hc::extent<4>(3, 5, 2, 9)));
  EXPECT_TRUE(visits_each_index_once(hc::extent<6>(2, 3, 1, 4, 5, 3)));
}

// Peer bug: a long second or third axis was skipped silently, or failed.
HC_TEST(parallel_for_each, runs_a_long_axis_in_any_place) {
  EXPECT_TRUE(visits_each_index_once(hc::extent<2>(2, 131072)));
  EXPECT_TRUE(visits_each_index_once(hc::extent<2>(131072, 2)));
  EXPECT_TRUE(visits_each_index_once(hc::extent<3>(70001, 1, 1)));
  for (int axis = 0; axis < 3; ++axis) {
    const buffer<int> counter;
    hc::grid_launch_parm lp = {.groupDim = {1, 1, 1}};
    lp.gridDim[axis] = 70001;
    count_items(lp, counter.get()).get();
    EXPECT_EQ(counter[0], 70001);
  }
}

HC_TEST(parallel_for_each, passes_the_index_in_every_form) {
  const buffer<int> cells(3);
  int* const cell = cells.get();
  const hc::extent<1> domain(3);
  hc::parallel_for_each(domain, [=] HC_FN(hc::index<1> i) { cell[i[0]] += 1; });
  hc::parallel_for_each(domain, [=] HC_FN(const hc::index<1>& i) { cell[i[0]] += 10; });
  hc::parallel_for_each(domain, [=] HC_FN(hc::index<1> & i) { cell[(i += 1)[0] - 1] += 100; }).get();
  EXPECT_EQ(cells.count_of(111), 3U);
}

// A vectoriser that is told that items are independent must still keep their private arrays apart.
HC_TEST(parallel_for_each, gives_each_item_its_own_locals) {
  constexpr int n = 4096;
  const buffer<int> cells(n);
  int* const cell = cells.get();
  for (int i = 0; i < n; ++i) cell[i] = i % 4;
  hc::parallel_for_each(hc::extent<1>(n), [=] HC_FN(hc::index<1> i) {
    int table[4];
    table[cell[i[0]]] = i[0];
    table[(cell[i[0]] + 1) & 3] = -1;
    cell[i[0]] = table[i[0] & 3];
  }).get();
  for (int i = 0; i < n; ++i) ASSERT_EQ(cell[i], i);
}

HC_TEST(parallel_for_each, refuses_a_bad_extent_and_names_the_call) {
  const mark_cell<2> flat = {};
  const mark_cell<4> deep = {};
  const std::string place = "launch of parallel_for_each_test.cpp:" + std::to_string(__LINE__ + 1) + " on";
  const auto negative = [&] { hc::parallel_for_each(hc::extent<2>(4, -1), flat); };
  EXPECT_ERROR(hc::invalid_compute_domain, negative(), place, "extent (4, -1) is negative");
  EXPECT_ERROR(
      hc::invalid_compute_domain,
      hc::parallel_for_each(hc::extent<4>(INT_MAX, INT_MAX, INT_MAX, 2), deep, std::string("too big")),
      "launch of too big on", "exceeds the limit of 9223372036854775807 items");
}

TEST(coordinates, do_arithmetic) {
  constexpr int components[] = {7, 8, 9};
  constexpr hc::index<3> position(components);
  static_assert(hc::index<3>::rank == 3 && hc::index<2>() == hc::index<2>(0, 0));
  static_assert(position + hc::index<3>(1, 2, 3) == hc::index<3>(8, 10, 12));
  static_assert(position - 7 == hc::index<3>(0, 1, 2) && 10 - position == hc::index<3>(3, 2, 1));
  static_assert(2 * position / 4 == hc::index<3>(3, 4, 4) && position % 2 != position);
  static_assert(hc::extent<2>(4, 5) - hc::index<2>(1, 2) == hc::extent<2>(3, 3));
  static_assert(!std::is_convertible_v<int, hc::index<1>> && std::is_trivially_copyable_v<hc::extent<3>>);

  hc::extent<2> domain = {2, 3};
  EXPECT_EQ((domain++)[0], 2);
  (domain *= 2) += hc::index<2>(0, 1);
  EXPECT_TRUE(--domain == hc::extent<2>(5, 8));
  EXPECT_TRUE(domain.contains({4, 7}));
  EXPECT_FALSE(domain.contains({4, 8}) || domain.contains({-1, 0}));
}

TEST(coordinates, a_size_that_does_not_fit_throws) {
  using error = hc::invalid_compute_domain;
  EXPECT_EQ(hc::extent<2>(70000, 70000).size(), 4'900'000'000U);
  EXPECT_EQ(hc::extent<4>(INT_MAX, INT_MAX, INT_MAX, 0).size(), 0U);
  EXPECT_ERROR(error, hc::extent<1>(std::size_t{1} << 32), "4294967296", "2147483647");
  EXPECT_ERROR(error, hc::extent<1>(3'000'000'000U), "3000000000");
  EXPECT_ERROR(error, hc::extent<1>(INT_MAX) + 1, "2147483648");
  EXPECT_ERROR(error, hc::extent<3>(INT_MAX, INT_MAX, 3).size(), "exceeds the limit");
  EXPECT_ERROR(error, hc::extent<2>(-2, -2).size(), "(-2, -2)", "negative");
}

}  // namespace
}  // namespace test
