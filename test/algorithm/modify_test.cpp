// The algorithms that write elements, against the standard's.
#include "algorithm/samples.hpp"

namespace test {
namespace {

struct bump {
  HC_FN void operator()(record& changed) const { ++changed.tag; }
};

struct seven {
  HC_FN record operator()() const { return {7, 7}; }
};

struct cross {
  HC_FN record operator()(const record& a) const { return {a.tag, a.key}; }
  HC_FN record operator()(const record& a, const record& b) const { return {a.key - b.key, b.tag}; }
};

TEST(algorithms, treat_each_element) {
  for_samples([](sample& given) {
    const records in = given.make();
    const records other = given.make(given.size + 1);
    const record one = in.empty() ? record{} : in[given.below(given.size)];
    const record fresh = {9, 9};
    EXPECT_WRITES_AS_STD(other, for_each_n, data.begin(), given.size, bump());
    EXPECT_WRITES_AS_STD(other, fill, data.begin() + 1, data.end(), fresh);
    EXPECT_WRITES_AS_STD(other, fill_n, data.begin(), given.size - 2, fresh);
    EXPECT_WRITES_AS_STD(other, generate, ALL(data), seven());
    EXPECT_WRITES_AS_STD(other, generate_n, data.begin(), given.size, seven());
    EXPECT_WRITES_AS_STD(std::vector<int>(in.size()), iota, ALL(data), -5);
    EXPECT_WRITES_AS_STD(other, copy, ALL(in), data.begin());
    EXPECT_WRITES_AS_STD(other, copy_n, in.begin(), given.size / 2, data.begin());
    EXPECT_WRITES_AS_STD(other, move, ALL(in), data.begin());
    EXPECT_WRITES_AS_STD(other, transform, data.cbegin(), data.cend(), data.begin(), cross());
    EXPECT_WRITES_AS_STD(other, transform, ALL(in), other.begin(), data.begin(), cross());
    EXPECT_WRITES_AS_STD(in, replace, ALL(data), one, fresh);
    EXPECT_WRITES_AS_STD(in, replace_if, ALL(data), key_below{0}, fresh);
    EXPECT_WRITES_AS_STD(other, replace_copy, ALL(in), data.begin(), one, fresh);
    EXPECT_WRITES_AS_STD(other, replace_copy_if, ALL(in), data.begin(), key_below{0}, fresh);
    EXPECT_WRITES_AS_STD(other, adjacent_difference, ALL(in), data.begin(), cross());

    records visited = in;
    records expected = in;
    hc::for_each(hc::par_unseq, ALL(visited), bump()).get();
    std::ranges::for_each(expected, bump());
    EXPECT_EQ(visited, expected);
  });
}

TEST(algorithms, permute) {
  for_samples([](sample& given) {
    const records in = given.make();
    const records other = given.make(given.size + 1);
    const int middle = given.below(given.size + 1);
    const int half = given.size / 2;
    EXPECT_WRITES_AS_STD(in, swap_ranges, data.begin(), data.begin() + half, data.begin() + half);
    EXPECT_WRITES_AS_STD(in, reverse, ALL(data));
    EXPECT_WRITES_AS_STD(other, reverse_copy, ALL(in), data.begin());
    EXPECT_WRITES_AS_STD(in, rotate, data.begin(), data.begin() + middle, data.end());
    EXPECT_WRITES_AS_STD(other, rotate_copy, in.begin(), in.begin() + middle, in.end(), data.begin());

    std::vector<int> map(in.size());
    std::iota(ALL(map), 1);
    std::ranges::shuffle(map, given.random);
    records scattered = other;
    records gathered(in.size());
    hc::scatter(hc::par, ALL(in), map.cbegin(), ALL(scattered));
    EXPECT_TRUE(hc::gather(hc::par, ALL(map), ALL(scattered), gathered.begin()).get() == gathered.end());
    EXPECT_EQ(gathered, in);
    EXPECT_EQ(scattered[0], other[0]);
    EXPECT_TRUE(in.empty() || scattered[map[0]] == in[0]);
  });
}

TEST(algorithms, select) {
  for_samples([](sample& given) {
    const records in = given.make();
    const records other = given.make();
    const key_below low = {given.key()};
    const record one = in.empty() ? record{} : in[given.below(given.size)];
    EXPECT_WRITES_AS_STD(other, copy_if, ALL(in), data.begin(), low);
    EXPECT_WRITES_AS_STD(other, remove_copy_if, ALL(in), data.begin(), low);
    EXPECT_WRITES_AS_STD(other, remove_copy, ALL(in), data.begin(), one);
    EXPECT_WRITES_AS_STD(other, unique_copy, ALL(in), data.begin(), same_key());
    EXPECT_WRITES_AS_STD(in, stable_partition, ALL(data), low);

    records ours = in;
    records theirs = in;
    const auto expect_same_front = [&](records::iterator our_end, records::iterator their_end) {
      EXPECT_EQ(records(ours.begin(), our_end), records(theirs.begin(), their_end));
      ours = theirs = in;
    };
    expect_same_front(hc::remove(hc::par, ALL(ours), one).get(), std::remove(ALL(theirs), one));
    expect_same_front(hc::remove_if(hc::par, ALL(ours), low).get(), std::remove_if(ALL(theirs), low));
    expect_same_front(hc::unique(hc::par, ALL(ours), same_key()).get(), std::unique(ALL(theirs), same_key()));
    expect_same_front(hc::partition(hc::par, ALL(ours), low).get(), std::stable_partition(ALL(theirs), low));

    // Each output is exactly as long as what it gets.
    const auto middle = std::stable_partition(ALL(theirs), low);
    records chosen(middle - theirs.begin());
    records rest(theirs.end() - middle);
    EXPECT_TRUE(hc::partition_copy(hc::par, ALL(in), chosen.begin(), rest.begin(), low).get() ==
                std::pair(chosen.end(), rest.end()));
    EXPECT_EQ(chosen, records(theirs.begin(), middle));
    EXPECT_EQ(rest, records(middle, theirs.end()));
  });
}

/// The same bits, which tells the two zeros apart.
template <class T>
bool are_identical(const std::vector<T>& a, const std::vector<T>& b) {
  return std::ranges::equal(std::as_bytes(std::span(a)), std::as_bytes(std::span(b)));
}

template <class T, class Less>
void expect_sorted_numbers(sample& given, Less less) {
  const std::vector<T> in = given.numbers<T>();
  std::vector<T> expected = in;
  std::stable_sort(ALL(expected), less);
  std::vector<T> sorted = in;
  hc::stable_sort(hc::par, ALL(sorted), less).get();
  EXPECT_TRUE(are_identical(sorted, expected));

  sorted = in;
  hc::sort(hc::par, ALL(sorted), less).get();
  EXPECT_EQ(sorted, expected);
  const auto has_sign = [](T value) { return std::signbit(value); };
  EXPECT_EQ(std::ranges::count_if(sorted, has_sign), std::ranges::count_if(in, has_sign));
}

template <class Key, class Less>
void expect_sorted_by_key(std::vector<Key> keys, Less less) {
  std::vector<int> positions(keys.size());
  std::iota(ALL(positions), 0);
  std::vector<int> expected = positions;
  const std::vector<Key> before = keys;
  std::stable_sort(ALL(expected), [&](int a, int b) { return less(before[a], before[b]); });
  hc::sort_by_key(hc::par, ALL(keys), positions.begin(), less).get();
  ASSERT_EQ(positions, expected);
  for (std::size_t i = 0; i < keys.size(); ++i) ASSERT_EQ(keys[i], before[expected[i]]);
}

TEST(algorithms, sort) {
  for_samples([](sample& given) {
    expect_sorted_numbers<float>(given, std::less<>());
    expect_sorted_numbers<short>(given, std::greater<>());
    expect_sorted_by_key(given.numbers<short>(), std::greater<>());
    expect_sorted_by_key(given.make(), std::less<>());

    const records in = given.make();
    const int middle = given.below(given.size + 1);
    records expected = in;
    std::stable_sort(ALL(expected));
    EXPECT_WRITES_AS_STD(in, stable_sort, ALL(data));

    // Whatever each leaves unspecified, it loses no record.
    records data = in;
    const auto expect_sorted = [&](int first, int last) {
      EXPECT_TRUE(
          std::equal(data.begin() + first, data.begin() + last, expected.begin() + first, same_key()));
      const auto by_both = [](const record& each) { return std::pair(each.key, each.tag); };
      records all = in;
      std::ranges::sort(all, {}, by_both);
      std::ranges::sort(data, {}, by_both);
      EXPECT_EQ(std::exchange(data, in), all);
    };
    hc::sort(hc::par, ALL(data)).get();
    expect_sorted(0, given.size);
    hc::partial_sort(hc::par, data.begin(), data.begin() + middle, data.end()).get();
    expect_sorted(0, middle);
    hc::nth_element(hc::par, data.begin(), data.begin() + middle, data.end()).get();
    EXPECT_TRUE(middle == given.size ||
                std::none_of(data.begin() + middle, data.end(), key_below{data[middle].key}));
    expect_sorted(middle, std::min(middle + 1, given.size));

    records front(middle);
    EXPECT_TRUE(hc::partial_sort_copy(hc::par, ALL(in), ALL(front)).get() == front.end());
    EXPECT_TRUE(std::equal(ALL(front), expected.begin(), same_key()));
  });
}

TEST(algorithms, combine_sorted_ranges) {
  for_samples([](sample& given) {
    records first = given.make();
    records second = given.make(given.below(2 * given.size + 2));
    std::stable_sort(ALL(first));
    std::stable_sort(ALL(second));
    const records& a = first;
    const records& b = second;
    records both = a;
    both.insert(both.end(), ALL(b));
    EXPECT_WRITES_AS_STD(both, merge, ALL(a), ALL(b), data.begin());
    EXPECT_WRITES_AS_STD(both, inplace_merge, data.begin(), data.begin() + given.size, data.end());
    EXPECT_WRITES_AS_STD(both, set_union, ALL(a), ALL(b), data.begin());
    EXPECT_WRITES_AS_STD(both, set_intersection, ALL(a), ALL(b), data.begin());
    EXPECT_WRITES_AS_STD(both, set_difference, ALL(a), ALL(b), data.begin());
    EXPECT_WRITES_AS_STD(both, set_symmetric_difference, ALL(a), ALL(b), data.begin());
    EXPECT_AS_STD(includes, ALL(a), ALL(b));
    EXPECT_AS_STD(includes, ALL(a), a.begin() + given.size / 3, a.end());
  });
}

}  // namespace
}  // namespace test
