// The queue and the raw stream that GPU benchmarks share.
#pragma once

#include "backends/hip/api.hpp"

#include <hc/hc.hpp>

#include <benchmark/benchmark.h>

#include <optional>
#include <stdexcept>
#include <vector>

namespace hc::detail::hip {

inline constexpr int batch = 1000;

inline void require(hipError_t status) {
  if (status != hipSuccess) throw std::runtime_error(hipGetErrorString(status));
}

/// The peer's stream, with an event for every record of a batch.
class raw_stream {
 public:
  explicit raw_stream(unsigned event_flags) : events_(std::size_t{2} * batch) {
    require(hipStreamCreateWithPriority(&stream_, hipStreamNonBlocking, 0));
    for (hipEvent_t& event : events_) require(hipEventCreateWithFlags(&event, event_flags));
  }
  raw_stream(const raw_stream&) = delete;
  raw_stream& operator=(const raw_stream&) = delete;
  ~raw_stream() {
    for (hipEvent_t event : events_) static_cast<void>(hipEventDestroy(event));
    static_cast<void>(hipStreamDestroy(stream_));
  }

  hipStream_t get() const { return stream_; }
  void record() { require(hipEventRecord(events_[next_++ % events_.size()], stream_)); }
  void wait() const { require(hipStreamSynchronize(stream_)); }

 private:
  hipStream_t stream_ = nullptr;
  std::vector<hipEvent_t> events_;
  std::size_t next_ = 0;
};

inline std::optional<accelerator_view> gpu_queue(benchmark::State& state, bool timestamps) {
  if (accelerator().name() == "hip:0") return accelerator().create_view({.timestamps = timestamps});
  state.SkipWithError("the default accelerator is not hip:0");
  return std::nullopt;
}

}  // namespace hc::detail::hip
