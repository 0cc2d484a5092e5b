#include "support/gate.hpp"
#include "support/kernels.hpp"
#include "support/test.hpp"
#include "support/views.hpp"

#include <array>
#include <climits>
#include <iterator>
#include <list>
#include <sstream>
#include <thread>

namespace test {
namespace {

using error = hc::runtime_exception;

static_assert(!std::is_constructible_v<hc::array_view<int>, int, std::vector<int>>,
              "a temporary would dangle");
static_assert(!std::is_constructible_v<hc::array_view<int>, int, const int*>);
static_assert(!std::is_constructible_v<hc::array_view<const int>, int>);
static_assert(!std::is_constructible_v<hc::array_view<int>, hc::array_view<const int>>);
// Peer bug: the innermost data of nested views was sometimes not moved.
static_assert(!hc::detail::view_element<hc::array_view<int>>);

struct scale_by {
  hc::array_view<int> cells;
  hc::array_view<const int> factor;
  HC_FN void operator()(hc::index<1> i) const { cells[i] *= factor[0]; }
};

HC_GRID_LAUNCH(add_first, const hc::grid_launch_parm& lp, hc::array_view<int> cells,
               hc::array_view<const int> term) {
  cells[static_cast<int>(lp.gridIdx[0])] += term(0);
}

HC_TEST(view, works_as_a_capture_a_member_and_an_argument_and_writes_back) {
  std::vector<int> numbers = counting(4);
  const int ten[] = {10};
  {
    const hc::accelerator_view queue = new_queue();
    const hc::array_view<int> cells(4, numbers);
    const hc::array_view<const int> constant(1, ten);
    update(queue, cells, 1, 1);
    hc::parallel_for_each(cells.extent, scale_by{cells, constant});
    add_first(grid_on(queue, 4), cells, constant);
  }
  EXPECT_EQ(numbers, (std::vector{20, 30, 40, 50}));
}

HC_TEST(view, derived_views_alias_on_the_host_and_in_kernels) {
  std::vector<int> numbers = counting(24);
  const hc::array_view<int, 3> cube(2, 3, 4, numbers);
  EXPECT_EQ(cube(1, 2, 3), 23);
  EXPECT_EQ(cube[1][0][2], 14);
  EXPECT_EQ(cube.section(1, 1, 1, 1, 2, 2)(0, 1, 1), 22);
  EXPECT_EQ(cube.section(hc::index<3>(0, 2, 3)).extent, hc::extent<3>(2, 1, 1));
  EXPECT_EQ(cube[1].view_as(hc::extent<2>(6, 2))(5, 0), 22);
  EXPECT_EQ(cube.reinterpret_as<short>().extent[0], 48);

  const hc::array_view<int> row = cube[1][1];
  hc::parallel_for_each(hc::extent<1>(1), [=] HC_FN(hc::index<1>) {
    row[0] = -1;
    cube[0].section(1, 1, 2, 2)(1, 1) = cube(1, 1, 0) * 2;
    int local[3] = {4, 5, 6};
    const hc::array_view<int> made_here(3, local);
    cube.reinterpret_as<unsigned>().view_as(hc::extent<2>(2, 2))(0, 1) = static_cast<unsigned>(made_here[2]);
  });
  EXPECT_EQ(cube(1, 1, 0), -1);
  EXPECT_EQ(cube(0, 2, 2), -2);
  EXPECT_EQ(cube.data()[1], 6);
}

HC_TEST(view, assignment_rebinds_and_lets_go_of_the_old_source) {
  std::vector<int> first = {1};
  std::vector<int> second = {2, 3};
  hc::array_view<int> view(1, first);
  update(new_queue(), view, 7, 0);
  view = hc::array_view<int>(2, second);
  EXPECT_EQ(first[0], 7);
  EXPECT_EQ(view.extent[0], 2);
  EXPECT_EQ(view[1], 3);
}

HC_TEST(view, one_object_can_be_subscripted_by_several_threads) {
  const hc::array_view<int> cells(1000);
  hc::copy(counting(1000).data(), cells);
  update(new_queue(), cells, 2, 0);
  {
    std::array<std::jthread, 4> threads;
    for (int part = 0; part < 4; ++part) {
      threads[part] = std::jthread([&, part] {
        for (int i = part; i < 1000; i += 4) cells[i] -= i;
      });
    }
  }
  EXPECT_EQ(sum_on(new_queue(), cells), 999 * 500);
}

HC_TEST(view, with_no_elements_works) {
  std::vector<int> none;
  const hc::array_view<int> empty(0, none);
  const hc::array<int, 2> flat(0, 5);
  EXPECT_EQ(sum_on(new_queue(), empty), 0);
  EXPECT_EQ(sum_on(new_queue(), hc::array_view<int>(4).section(4, 0)), 0);
  EXPECT_NO_THROW(empty.synchronize());
  EXPECT_NO_THROW(hc::copy(flat, hc::array_view<int, 2>(0, 5)));
  EXPECT_EQ(std::vector<int>(flat).size(), 0U);
}

HC_TEST(view, refuses_bad_input_and_keeps_its_data) {
  std::vector<int> numbers = counting(12);
  const hc::array_view<int, 2> grid(3, 4, numbers);
  update(new_queue(), grid, 1, 100);
  const hc::array_view<const int, 2> read_only = grid;
  EXPECT_ERROR(error, hc::array_view<int>(13, numbers), "source of 12 elements", "extent's 13");
  EXPECT_ERROR(error, hc::array_view<int>(3, static_cast<int*>(nullptr)), "source of 3 elements is null");
  EXPECT_ERROR(hc::invalid_compute_domain, hc::array_view<int>(-3), "(-3)", "negative");
  EXPECT_ERROR(hc::out_of_memory, (hc::array_view<double, 2>(INT_MAX, INT_MAX)),
               "elements of 8 bytes exceed");
  EXPECT_ERROR(error, read_only.section(1, 2, 2, 3), "section of (2, 3) at (1, 2)", "extent (3, 4)");
  EXPECT_ERROR(error, grid.section(-1, 0, 1, 1), "at (-1, 0)");
  EXPECT_ERROR(error, grid.section(0, 1, 1, INT_MAX), "outside");
  EXPECT_ERROR(error, grid[3], "projection", "(3, 0)");
  EXPECT_ERROR(error, grid.view_as(hc::extent<1>(13)), "13 elements exceeds the view's 12");
  EXPECT_ERROR(error, grid.section(0, 0, 2, 2).view_as(hc::extent<1>(4)), "gaps");
  EXPECT_ERROR(error, grid[0].section(0, 3).reinterpret_as<double>(), "12 bytes are no multiple of 8");
  EXPECT_ERROR(error, grid[0].section(1, 2).reinterpret_as<double>(), "offset of 4 bytes");
  EXPECT_ERROR(error, hc::copy(grid, hc::array_view<int, 2>(4, 3)), "(3, 4) differs", "(4, 3)");
  EXPECT_ERROR(error, hc::copy(numbers.begin(), numbers.end() - 1, grid), "range of 11 elements", "12");
  EXPECT_EQ(grid(2, 3), 111);
}

HC_TEST(layout, places_elements_as_it_says) {
  namespace layout = hc::layout;
  const hc::extent<2> size(3, 5);
  std::vector<int> numbers = counting(64);
  EXPECT_EQ((hc::array_view<int, 2, layout::column_major>(size, numbers)(2, 1)), 5);
  EXPECT_EQ((hc::array_view<int, 2, layout::column_major>(size, numbers)[2][4]), 14);
  EXPECT_EQ((hc::array_view<int, 2>(layout::padded(size, 8), numbers)(2, 1)), 17);
  EXPECT_EQ(layout::padded<layout::column_major>(size, 4)({2, 1}), 6);
  EXPECT_EQ((matrix({size, {2, 10}}, numbers)(2, 1)), 14);
  EXPECT_EQ((hc::array_view<int, 2, layout::tiled<2, 4>>(size, numbers)(2, 4)), 24);
  EXPECT_EQ((layout::mapping<layout::tiled<2, 4>, 2>(size).span_size()), 32U);
  EXPECT_EQ(layout::padded(size, 8).span_size(), 21U);

  EXPECT_ERROR(error, layout::padded(size, 4), "pitch of 4", "length of 5");
  EXPECT_ERROR(error, matrix::mapping_type(size, {-1, 1}), "strides (-1, 1)", "negative");
  EXPECT_ERROR(error, matrix::mapping_type(size, {INT64_MAX, 1}), "exceeds the limit");
  EXPECT_ERROR(error, (layout::mapping<layout::row_major, 2>(size, {10, 2})), "dimension 1 must be 1");
  EXPECT_ERROR(error, matrix({size, {40, 1}}, numbers), "64 elements", "85");
}

template <class Layout>
struct add_position {
  hc::array_view<int, 2, Layout> cells;
  HC_FN void operator()(hc::index<2> i) const { cells[i] += 1000 * i[0] + 100 * i[1]; }
};

template <class Layout>
void expect_round_trip(const hc::layout::mapping<Layout, 2>& shape) {
  const std::vector<int> numbers = counting(35);
  std::vector<int> memory(shape.span_size(), -1);
  std::vector<int> result(35);
  {
    const hc::array_view<int, 2, Layout> cells(shape, memory);
    hc::copy(numbers.begin(), numbers.end(), cells);
    hc::parallel_for_each(cells.extent, add_position<Layout>{cells});
    hc::copy(hc::array<int, 2>(cells), result.begin());
  }
  for (int i = 0; i < 35; ++i) {
    ASSERT_EQ(result[i], i + 1000 * (i / 7) + 100 * (i % 7));
    ASSERT_EQ(memory[shape({i / 7, i % 7})], result[i]);
  }
  EXPECT_EQ(std::count(memory.begin(), memory.end(), -1), std::ssize(memory) - 35);
}

HC_TEST(layout, each_survives_kernels_and_copies) {
  namespace layout = hc::layout;
  const hc::extent<2> size(5, 7);
  expect_round_trip<layout::row_major>(size);
  expect_round_trip<layout::column_major>(size);
  expect_round_trip(layout::padded(size, 16));
  expect_round_trip<layout::strided>({size, {3, 20}});
  expect_round_trip<layout::tiled<4, 4>>(size);
}

HC_TEST(array, is_built_in_every_way_and_copied_deeply) {
  const hc::accelerator_view queue = new_queue();
  const std::list<int> numbers = {1, 2, 3, 4, 5, 6};
  hc::array<int, 2> first(2, 3, numbers.begin(), numbers.end(), queue);
  const hc::array<int, 2> second = first;
  update(new_queue(), hc::array_view<int, 2>(first), 10, 0);
  EXPECT_EQ(std::vector<int>(first), (std::vector{10, 20, 30, 40, 50, 60}));
  EXPECT_EQ(second(1, 2), 6);
  EXPECT_TRUE(second.get_accelerator_view() == queue);
  EXPECT_TRUE(first.section(0, 1, 1, 1).get_source_accelerator_view() == queue);

  hc::array<int> third(hc::extent<1>(3), numbers.begin());
  third = second[1];
  third[0] += second.view_as(hc::extent<1>(6))[1];
  EXPECT_EQ(sum_on(queue, third), 17);

  hc::array<int> fourth(std::move(third));
  EXPECT_EQ(fourth.reinterpret_as<unsigned>()[2], 6U);
  fourth = hc::array<int>(first[0]);
  EXPECT_EQ(std::as_const(fourth)[2], 30);
  EXPECT_ERROR(error, hc::array<int>(5, numbers.begin(), numbers.end()), "range of 6 elements", "5");
}

HC_TEST(array, without_cpu_access_refuses_subscripts) {
  hc::array<int> sealed(2, counting(2, 5).data(), new_queue(), hc::access_type_none);
  EXPECT_EQ(sealed.data(), nullptr);
  EXPECT_ERROR(error, sealed[0], "access_type_none");
  EXPECT_EQ(std::vector<int>(sealed), (std::vector{5, 6}));
}

HC_TEST(array, for_staging_is_pinned_for_its_partner) {
  const hc::accelerator_view queue = new_queue();
  hc::array<int> staging(3, hc::accelerator("host").get_default_view(), queue);
  hc::array<int> target(3, queue);
  std::fill_n(staging.data(), 3, 4);
  const auto facts = hc::query_pointer(staging.data());
  EXPECT_TRUE(facts && facts->kind == hc::memory::pinned && facts->owner == queue.get_accelerator());
  EXPECT_TRUE(staging.get_associated_accelerator_view() == queue);
  staging.copy_to(target);
  EXPECT_EQ(sum_on(queue, target), 12);
}

HC_TEST(array, shares_accelerator_pointers_both_ways) {
  const hc::accelerator_view queue = new_queue();
  hc::array<int> owner(1, queue);
  owner[0] = 1;
  append_digit(grid_on(queue), owner.accelerator_pointer(), 2).get();
  EXPECT_EQ(owner[0], 12);

  const auto memory = hc::allocate_unique<int>(1, hc::memory::device);
  queue.fill_async(memory.get(), 3, 1).get();
  hc::array<int>(hc::extent<1>(1), queue, memory.get())[0] += 4;
  int result = 0;
  queue.copy(memory.get(), &result, sizeof result);
  EXPECT_EQ(result, 7);
}

HC_TEST(view_copy, takes_iterators_of_every_kind) {
  const hc::array_view<int, 2> grid(3, 4);
  const hc::array_view<int, 2> middle = grid.section(0, 1, 3, 2);
  std::istringstream text("1 2 3 4 5 6 7");
  hc::copy(counting(12, 100).data(), grid);
  hc::copy(std::istream_iterator<int>(text), middle);
  std::list<int> all;
  hc::copy(grid, std::back_inserter(all));
  EXPECT_EQ(all, (std::list{100, 1, 2, 103, 104, 3, 4, 107, 108, 5, 6, 111}));

  hc::copy(std::istream_iterator<int>(text), std::istream_iterator<int>(), grid[2].section(3, 1));
  std::array<long, 4> widened = {};
  hc::copy_async(grid[2], widened.begin()).get();
  EXPECT_EQ(widened, (std::array<long, 4>{108, 5, 6, 7}));
}

HC_TEST(view_copy, takes_strided_and_overlapping_sections_of_any_rank) {
  const std::vector<int> numbers = counting(60);
  hc::array<int, 3> cube(3, 4, 5, numbers.begin());
  hc::array<int, 3> corner(2, 2, 2);
  cube.section(1, 1, 2, 2, 2, 2).copy_to(corner);
  EXPECT_EQ(std::vector<int>(corner), (std::vector{27, 28, 32, 33, 47, 48, 52, 53}));

  hc::array<int> line(5, numbers.begin());
  hc::copy(line.section(0, 4), line.section(1, 4));
  EXPECT_EQ(std::vector<int>(line), (std::vector{0, 0, 1, 2, 3}));
}

HC_TEST(view_copy, of_large_strided_data_goes_through_in_parts) {
  const std::vector<int> numbers = counting(std::size_t{3000} * 1000);
  const hc::array_view<const int, 2> source(3000, 1000, numbers);
  hc::array<int, 2> narrow(3000, 700);
  hc::copy(source.section(0, 100, 3000, 700), narrow);
  const std::vector<int> result = narrow;
  for (int row = 0; row < 3000; ++row) ASSERT_EQ(result[row * 700 + 699], row * 1000 + 799);
}

// Peer bug: copying into a view with no source crashed unless it was synchronised first.
HC_TEST(view_copy, gives_a_view_with_no_source_its_storage) {
  const hc::array_view<int> copied_first(3);
  hc::copy(counting(3, 1).data(), copied_first);
  EXPECT_EQ(sum_on(new_queue(), copied_first), 6);

  const hc::array_view<int> moved_first(3);
  moved_first.synchronize_to(new_queue());
  hc::copy(copied_first, moved_first);
  EXPECT_EQ(moved_first[2], 3);
}

// Peer bug: waiting on the queue or a marker did not cover an asynchronous copy.
HC_TEST(view_copy, is_covered_by_the_queue_of_its_array) {
  const hc::accelerator_view queue = new_queue();
  const hc::array<int> source(3, counting(3, 1).data(), queue);
  for (const bool by_marker : {false, true}) {
    std::vector<int> result(3);
    hc::copy_async(source, result.begin());
    by_marker ? queue.create_marker().wait() : queue.wait();
    EXPECT_EQ(result, (std::vector{1, 2, 3}));
  }
}

// Peer bugs: memory was reused, or a host buffer died, while a command still used it.
HC_TEST(view, commands_keep_library_storage_alive_and_nobody_waits) {
  const hc::accelerator_view queue = new_queue();
  hc::array<int> result(2, queue);
  const gate shut;
  {
    hc::array<int> staging(2, hc::accelerator("host").get_default_view(), queue);
    hc::array<int> scratch(2, queue);
    staging[0] = staging[1] = 5;
    shut.block(queue);
    hc::copy_async(staging, scratch);
    update(queue, scratch, 2, 0);
    hc::copy_async(scratch, result);
  }
  const hc::array<int> same_size(2, counting(2).data(), new_queue());
  shut.open();
  EXPECT_EQ(std::vector<int>(result), (std::vector{10, 10}));
}

struct record {
  float cost;
  hc::pointer_holder<const char> label;
};

HC_TEST(pointer_holder, travels_through_a_kernel) {
  static_assert(std::is_trivially_copyable_v<record>);
  std::vector<record> records = {{1, "apples"}, {2, "pears"}};
  const hc::array_view<record> view(2, records);
  hc::parallel_for_each(hc::extent<1>(1), [=] HC_FN(hc::index<1>) {
    hc::pointer_holder<const char> kept;
    kept = view[0].label;
    view[0].label = view[1].label;
    view[1].label = kept;
  });
  EXPECT_STREQ(view[0].label, "pears");
  EXPECT_EQ(*view[1].label, 'a');

  hc::pointer_holder<record> holder = records.data();
  EXPECT_EQ(holder->cost, 1);
  holder.reset();
  EXPECT_EQ(static_cast<record*>(holder), nullptr);
}

HC_TEST(view, never_writes_its_gaps_however_many_they_are) {
  std::vector<int> numbers(6000);
  {
    const auto column = hc::layout::padded(hc::extent<2>(3000, 1), 2);
    const hc::array_view<int, 2> left(column, numbers.data());
    const hc::array_view<int, 2> right(column, numbers.data() + 1);
    update(new_queue(), left, 1, 1).wait();
    update(new_queue(), right, 1, 2).wait();
  }
  EXPECT_EQ(std::accumulate(numbers.begin(), numbers.end(), 0), 9000);
}

HC_TEST(view, data_makes_the_source_readable) {
  int source[1] = {1};
  const hc::array_view<int> cells(1, source);
  update(new_queue(), cells, 2, 0).wait();
  const int before = source[0];
  EXPECT_EQ(cells.data() == source ? source[0] : before - 10, 2);
}

HC_TEST(array, an_exposed_pointer_outlives_it_for_queued_work) {
  const hc::accelerator_view queue = new_queue();
  const buffer<int> seen;
  const gate shut;
  {
    const hc::array<int> five(1, counting(1, 5).data());
    const int* const address = five.accelerator_pointer();
    shut.block(queue);
    queue.copy_async(address, seen.get(), sizeof(int));
  }
  const hc::array<int> nine(1, counting(1, 9).data());
  shut.open();
  queue.wait();
  EXPECT_EQ(seen[0], 5);
}

HC_TEST(array, converts_to_vectors_of_awkward_types) {
  struct no_default {
    explicit no_default(int number) : value(number) {}
    int value;
  };
  const bool flags[] = {true, false};
  EXPECT_EQ(std::vector<bool>(hc::array<bool>(2, flags)), (std::vector{true, false}));
  const no_default seven(7);
  EXPECT_EQ(std::vector<no_default>(hc::array<no_default>(1, &seven)).at(0).value, 7);
}

}  // namespace
}  // namespace test
