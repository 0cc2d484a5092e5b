#include <hc/mdspan.hpp>

#include "support/test.hpp"
#include "support/views.hpp"

#include <experimental/mdspan>

namespace test {
namespace {

namespace ex = std::experimental;
using sizes = ex::dextents<int, 2>;

TEST(mdspan, becomes_a_view_in_each_layout) {
  std::vector<int> numbers = counting(24);
  const ex::mdspan<int, ex::extents<std::size_t, 2, 3>> by_rows(numbers.data());
  const ex::mdspan<const int, sizes, ex::layout_left> by_columns(numbers.data(), 2, 3);
  const ex::mdspan strided(numbers.data(), ex::layout_stride::mapping(sizes(2, 3), std::array{12, 2}));
  EXPECT_EQ(hc::from_mdspan<hc::layout::row_major>(by_rows)(1, 1), 4);
  EXPECT_EQ(hc::from_mdspan<hc::layout::column_major>(by_columns)(1, 1), 3);
  EXPECT_ERROR(hc::runtime_exception, hc::from_mdspan<hc::layout::row_major>(by_columns), "strides (1, 2)");

  update(new_queue(), hc::from_mdspan(strided), -1, 0);
  EXPECT_EQ(strided(1, 2), -16);
  EXPECT_EQ(numbers[15], 15);
}

TEST(mdspan, is_made_from_a_view_with_current_data) {
  std::vector<int> numbers = counting(12);
  const hc::array_view<int, 2> grid(3, 4, numbers);
  update(new_queue(), grid, 1, 100);
  using by_rows = ex::mdspan<const int, sizes>;
  EXPECT_EQ(hc::to_mdspan<by_rows>(grid)(2, 1), 109);
  EXPECT_EQ((hc::to_mdspan<ex::mdspan<int, sizes, ex::layout_stride>>(grid.section(1, 1, 2, 2))(1, 1)), 110);
  EXPECT_ERROR(hc::runtime_exception, hc::to_mdspan<by_rows>(grid.section(1, 1, 2, 2)), "stride of 4",
               "mdspan's 2");
  EXPECT_ERROR(hc::runtime_exception, (hc::to_mdspan<ex::mdspan<int, ex::extents<int, 3, 5>>>(grid)),
               "extent of 4", "5");
}

TEST(mdspan, keeps_tiles_both_ways) {
  std::vector<int> numbers = counting(16);
  const hc::array_view<int, 2, hc::layout::tiled<2, 2>> tiles(3, 3, numbers);
  const auto span = hc::to_mdspan<ex::mdspan<int, sizes, hc::layout::mdspan_tiled<2, 2>>>(tiles);
  EXPECT_EQ(span(2, 1), 9);
  EXPECT_EQ(span.mapping().required_span_size(), 16);
  EXPECT_EQ(hc::from_mdspan(span)(1, 2), 6);
}

}  // namespace
}  // namespace test
