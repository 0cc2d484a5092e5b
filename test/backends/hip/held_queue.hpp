// What the tests of the HIP back end share.
#pragma once

#include "control.hpp"
#include "support/test.hpp"

namespace test {

using calls = std::vector<std::string>;
inline const std::vector<variable> on_gpu = {{"HC_DEVICE", "hip:0"}};

/// A queue whose stream runs only when it is stepped. The user has its native handle.
struct held_queue {
  explicit held_queue(const char* name = "hip:0", const hc::view_options& options = {.timestamps = false})
      : held_queue(name, options, true) {}
  held_queue(const held_queue&) = delete;
  held_queue& operator=(const held_queue&) = delete;
  ~held_queue() { stand_in::resume(stream); }

  hc::accelerator_view view;
  void* stream;

 protected:
  held_queue(const char* name, const hc::view_options& options, bool takes_handle)
      : view(hc::accelerator(name).create_view(options)),
        stream(takes_handle ? view.native_handle() : stand_in::newest_stream()) {
    stand_in::hold(stream);
  }
};

/// A held queue whose native handle hc has not given out.
struct private_queue : held_queue {
  explicit private_queue(const char* name, const hc::view_options& options = {})
      : held_queue(name, options, false) {}
};

}  // namespace test
