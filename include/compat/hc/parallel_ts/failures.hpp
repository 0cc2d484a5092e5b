// Reports the failures of an algorithm as the Parallelism TS asks.
#pragma once

#include <hc/exception.hpp>
#include <hc/parallel_ts/exception_list.hpp>

#include <algorithm>
#include <exception>
#include <mutex>
#include <new>
#include <utility>
#include <vector>

namespace hc::detail::ts {

/// Collects the exceptions of one call. A future keeps only one, and the TS promises the caller all of them.
class failures {
 public:
  /// Records the exception that is being handled, once. Any thread may call it.
  void add_current() {
    const std::exception_ptr current = std::current_exception();
    const std::lock_guard guard(mutex_);
    if (std::find(thrown_.begin(), thrown_.end(), current) == thrown_.end()) thrown_.push_back(current);
  }

  /// Call it in the handler of the exception that ended the algorithm. `ends_program` is for `par_vec`.
  [[noreturn]] void report(bool ends_program) {
    if (thrown_.empty()) rethrow_unless_from_elements();
    if (ends_program) std::terminate();
    add_current();
    throw std::experimental::parallel::exception_list(std::move(thrown_));
  }

 private:
  /// A lack of memory and hc's own errors are not the program's exceptions, so they go into no list.
  static void rethrow_unless_from_elements() {
    try {
      throw;
    } catch (const out_of_memory&) {
      throw std::bad_alloc();
    } catch (const std::bad_alloc&) {
      throw;
    } catch (const runtime_exception&) {
      throw;
    } catch (...) {
      return;
    }
  }

  std::mutex mutex_;
  std::vector<std::exception_ptr> thrown_;
};

}  // namespace hc::detail::ts
