// What every test file needs.
#pragma once

#include <hc/hc.hpp>

#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

/// A test whose body is a free function: nvcc takes no kernel lambda inside GoogleTest's private member.
#define HC_TEST(suite, name)              \
  void suite##_##name();                  \
  TEST(suite, name) { suite##_##name(); } \
  void suite##_##name()

/// The statement throws `Exception`, whose message holds each of the texts.
#define EXPECT_ERROR(Exception, statement, ...) \
  EXPECT_TRUE(::test::throws<Exception>([&] { statement; }, {__VA_ARGS__}))

namespace test {

/// Tests run on the default accelerator, which `HC_DEVICE` picks.
inline hc::accelerator_view new_queue(const hc::view_options& options = {}) {
  return hc::accelerator().create_view(options);
}

inline hc::accelerator_view queue_on(std::string_view name) { return hc::accelerator(name).create_view(); }

inline hc::grid_launch_parm grid_on(const hc::accelerator_view& queue, std::int64_t items = 1) {
  return {.gridDim = {items, 1, 1}, .view = queue};
}

testing::AssertionResult mentions(std::string_view text, std::initializer_list<std::string_view> parts);

template <class Exception>
testing::AssertionResult throws(const std::function<void()>& statement,
                                std::initializer_list<std::string_view> parts) {
  try {
    statement();
  } catch (const Exception& error) {
    return mentions(error.what(), parts);
  }
  return testing::AssertionFailure() << "it did not throw";
}

/// Waits without helping, so only the runtime's own threads can make it true.
bool ends_unaided(const hc::completion_future& future);

/// Polls a condition that another thread is about to make true. False after a minute.
bool eventually(const std::function<bool()>& condition);

struct variable {
  std::string name;
  std::string value;
};

/// Runs `body` in a new process, with those variables, and leaves it through `exit`. The test must not use hc
/// before this call. Expects success, and returns what the process wrote to stderr.
std::string in_new_process(const std::vector<variable>& environment, const std::function<void()>& body);

/// Zeroed memory that the host may use at any time, even while kernels run.
template <class T>
class buffer {
 public:
  explicit buffer(std::size_t count = 1, const hc::accelerator& owner = {})
      : data_(hc::allocate<T>(count, hc::memory::pinned, owner)), count_(count) {
    std::fill_n(data_, count, T{});
  }
  buffer(const buffer&) = delete;
  buffer& operator=(const buffer&) = delete;
  ~buffer() { hc::deallocate(data_); }

  T* get() const { return data_; }
  T& operator[](std::size_t position) const { return data_[position]; }
  std::vector<T> values() const { return {data_, data_ + count_}; }
  std::size_t count_of(const T& value) const {
    return static_cast<std::size_t>(std::count(data_, data_ + count_, value));
  }

 private:
  T* data_;
  std::size_t count_;
};

}  // namespace test
