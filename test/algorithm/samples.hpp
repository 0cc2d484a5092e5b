// Seeded inputs for comparing the algorithms with the standard's.
#pragma once

#include "support/test.hpp"

#include <hc/algorithm.hpp>

#include <functional>
#include <numeric>
#include <ostream>
#include <random>
#include <vector>

namespace test {

/// Records are ordered by key alone, and equal only if the tags are too, so results show which one was
/// chosen.
struct record {
  int key;
  int tag;

  HC_FN friend bool operator<(const record& a, const record& b) { return a.key < b.key; }
  HC_FN friend bool operator==(const record& a, const record& b) { return a.key == b.key && a.tag == b.tag; }
  friend std::ostream& operator<<(std::ostream& out, const record& shown) {
    return out << shown.key << '#' << shown.tag;
  }
};
using records = std::vector<record>;

struct same_key {
  HC_FN bool operator()(const record& a, const record& b) const { return a.key == b.key; }
};

struct key_below {
  int limit;
  HC_FN bool operator()(const record& tested) const { return tested.key < limit; }
};

struct key_of {
  HC_FN int operator()(const record& whole) const { return whole.key; }
};

struct sample {
  std::mt19937 random;
  int size;
  int spread;  ///< Keys are from `-spread` to `spread`.

  int key() { return below(2 * spread + 1) - spread; }
  int below(int limit) { return limit == 0 ? 0 : static_cast<int>(random() % static_cast<unsigned>(limit)); }

  records make(int count) {
    records made(static_cast<std::size_t>(count));
    for (record& each : made) each = {key(), below(1'000'000)};
    return made;
  }
  records make() { return make(size); }

  /// Whole numbers, so that sums are exact. Zeros have both signs.
  template <class T>
  std::vector<T> numbers() {
    std::vector<T> made(static_cast<std::size_t>(size));
    for (T& each : made) each = static_cast<T>(static_cast<T>(key()) * static_cast<T>(below(2) * 2 - 1));
    return made;
  }
};

/// The sizes lie round the edges of chunks and tiles on each back end. Keys repeat often, or seldom.
inline void for_samples(const std::function<void(sample&)>& check) {
  for (const int size : {0, 1, 2, 3, 63, 64, 65, 129, 513, 2047, 2048, 2049, 4097, 16'385}) {
    for (const int spread : {2, 400}) {
      if (testing::Test::HasFailure()) return;
      SCOPED_TRACE(testing::Message() << "size " << size << ", spread " << spread);
      sample given = {std::mt19937(static_cast<unsigned>(size + spread)), size, spread};
      check(given);
    }
  }
}

}  // namespace test

#define ALL(range) (range).begin(), (range).end()

/// Both give the same value for the same arguments.
#define EXPECT_AS_STD(algorithm, ...) \
  EXPECT_TRUE(hc::algorithm(hc::par, __VA_ARGS__).get() == std::algorithm(__VA_ARGS__)) << #algorithm

/// Both change a copy of `original`, which the arguments call `data`, in the same way, and give the same
/// position.
#define EXPECT_WRITES_AS_STD(original, algorithm, ...)                                                    \
  EXPECT_TRUE(                                                                                            \
      ::test::outcome(original, [&](auto& data) { return hc::algorithm(hc::par, __VA_ARGS__).get(); }) == \
      ::test::outcome(original, [&](auto& data) { return std::algorithm(__VA_ARGS__); }))                 \
      << #algorithm

namespace test {

template <class Data, class Run>
std::pair<Data, std::ptrdiff_t> outcome(Data data, const Run& run) {
  std::ptrdiff_t position = 0;  // NOLINT(misc-const-correctness)
  if constexpr (std::is_void_v<decltype(run(data))>) {
    run(data);
  } else {
    position = run(data) - data.begin();
  }
  return {std::move(data), position};
}

}  // namespace test
