#include "base/fork.hpp"

#include "base/text.hpp"

#include <hc/exception.hpp>

#include <pthread.h>

namespace hc::detail {
namespace {

/// Ahead of the static objects that use hc, in a program that is linked to these objects.
__attribute__((constructor(101))) void watch_for_forks() {
  pthread_atfork(nullptr, nullptr, [] {
    this_process.is_child = this_process.is_in_use.load();
    this_process.has_locked_out_thread.store(this_process.is_child);
  });
}

}  // namespace

void throw_locked_out(const char* operation) {
  if (!is_forked_child()) {
    throw unsupported_feature(
        text(operation, " during an exit from a signal handler, which interrupted a call of hc"));
  }
  throw unsupported_feature(text(operation, " in a child of fork: hc was in use before, and its threads ",
                                 "stayed with the parent. Call exec, or fork before the first use of hc"));
}

}  // namespace hc::detail
