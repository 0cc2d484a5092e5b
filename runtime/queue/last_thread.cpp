// A process whose main thread calls `pthread_exit` ends with its last thread. hc's own threads never end and
// take no signals, so one more thread takes the signals, and calls `exit` when only hc's are left.
#include "base/fork.hpp"
#include "base/os.hpp"
#include "queue/shutdown.hpp"

#include <pthread.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <thread>

namespace hc::detail {
namespace {

[[noreturn]] void exit_after_last_user_thread(const sigset_t& signals_of_main) {
  pthread_sigmask(SIG_SETMASK, &signals_of_main, nullptr);
  for (;; std::this_thread::sleep_for(std::chrono::milliseconds(20))) {
    if (has_user_threads()) continue;
    drain_all_queues();
    // A continuation may have started one.
    if (!has_user_threads()) std::exit(EXIT_SUCCESS);
  }
}

/// On the main thread, only `pthread_exit` and cancellation run the destructor of a key.
void on_end_of_main_thread(void* /*nothing*/) {
  if (is_forked_child()) return;
  sigset_t signals;
  pthread_sigmask(SIG_SETMASK, nullptr, &signals);
  try {
    start_thread("hc-exit", [signals] { exit_after_last_user_thread(signals); });
  } catch (const std::exception& error) {
    std::fprintf(stderr, "hc: the process ends with its main thread, because of: %s\n", error.what());
    std::exit(EXIT_FAILURE);
  }
}

__attribute__((constructor)) void watch_main_thread() {
  static pthread_key_t key;
  if (gettid() == getpid() && pthread_key_create(&key, on_end_of_main_thread) == 0)
    pthread_setspecific(key, &key);
}

}  // namespace
}  // namespace hc::detail
