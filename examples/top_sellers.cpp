// Sorts sales by product, sums each product's, and marks the best in a kernel. The host waits once, at the
// end.
#include <hc/algorithm.hpp>

#include <cstdint>
#include <iostream>
#include <random>
#include <vector>

namespace {

constexpr int sale_count = 200'000;
constexpr int product_limit = 1000;
constexpr int threshold = 11'000;

/// Only the accelerator knows yet how many products there are.
struct list_top_sellers {
  hc::array_view<const int> products;
  hc::array_view<const int> totals;
  hc::array_view<const std::int64_t> product_count;
  hc::array_view<int> total_if_top;

  HC_FN void operator()(hc::index<1> i) const {
    if (i[0] < product_count[0] && totals[i] > threshold) total_if_top[products[i]] = totals[i];
  }
};

}  // namespace

int main() try {
  std::mt19937 random(1);
  std::vector<int> sold(sale_count);
  std::vector<int> paid(sale_count);
  std::vector<int> expected(product_limit);
  for (int sale = 0; sale < sale_count; ++sale) {
    sold[sale] = static_cast<int>(random() % product_limit);
    paid[sale] = static_cast<int>(random() % 100);
    expected[sold[sale]] += paid[sale];
  }

  const hc::accelerator_view queue = hc::accelerator().create_view();
  const hc::execution_policy policy = hc::par.on(queue);
  const hc::array_view<int> keys(sale_count, sold);
  const hc::array_view<int> prices(sale_count, paid);
  const hc::array_view<int> products(product_limit);
  const hc::array_view<int> totals(product_limit);
  const hc::array_view<std::int64_t> product_count(1);
  const hc::array_view<int> total_if_top(product_limit);

  hc::fill(policy, total_if_top.begin(), total_if_top.end(), 0);
  hc::sort_by_key(policy, keys.begin(), keys.end(), prices.begin());
  hc::reduce_by_key_into(policy, keys.begin(), keys.end(), prices.begin(), products.begin(), totals.begin(),
                         product_count.begin());
  hc::parallel_for_each(queue, products.extent,
                        list_top_sellers{products, totals, product_count, total_if_top});
  total_if_top.synchronize();

  int top = 0;
  int wrong = 0;
  for (int product = 0; product < product_limit; ++product) {
    top += total_if_top[product] != 0 ? 1 : 0;
    wrong += total_if_top[product] == (expected[product] > threshold ? expected[product] : 0) ? 0 : 1;
  }
  std::cout << top << " products sold for more than " << threshold << "; " << wrong << " totals are wrong.\n";
  return top > 0 && wrong == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "top_sellers: " << error.what() << '\n';
  return 1;
}
