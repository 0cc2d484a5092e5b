// The queues, grids and arrays that benchmarks share.
#pragma once

#include <hc/hc.hpp>

#include <cstddef>

namespace bench {

template <class T>
class array {
 public:
  array(const hc::accelerator_view& queue, std::size_t count, T value, hc::memory kind = hc::memory::shared)
      : data_(hc::allocate<T>(count, kind, queue.get_accelerator())) {
    queue.fill_async(data_, value, count).get();
  }
  array(const array&) = delete;
  array& operator=(const array&) = delete;
  ~array() { hc::deallocate(data_); }

  T* get() const { return data_; }

 private:
  T* data_;
};

inline hc::accelerator_view cpu_queue() { return hc::accelerator("cpu").create_view(); }

inline hc::grid_launch_parm grid_on(const hc::accelerator_view& queue, int items, int group = 0) {
  return {.gridDim = {items, 1, 1}, .groupDim = {group, 0, 0}, .view = queue};
}

}  // namespace bench
