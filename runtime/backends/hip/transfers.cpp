#include "backends/hip/transfers.hpp"

#include "backends/hip/hip_device.hpp"
#include "backends/hip/status.hpp"
#include "base/pages.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <memory>

namespace hc::detail::hip {
namespace {

struct host_step {
  hip_device& device;
  work step;
};

/// Runs on the driver's thread, so it makes no driver call.
void run_host_step(hipStream_t /*stream*/, hipError_t status, void* argument) {
  const std::unique_ptr<host_step> owned(static_cast<host_step*>(argument));
  const auto memory_is_alive = owned->device.delay_fault();
  if (status != hipSuccess || owned->device.fault()) return;
  if (const auto* copy = std::get_if<copy_work>(&owned->step)) {
    copy_on_host(*copy);
  } else if (const auto* fill = std::get_if<fill_work>(&owned->step)) {
    fill_on_host(*fill, 0, fill->bytes);
  }
}

/// Whether a fill writes one aligned word over and over, which a memset of that width can do.
template <class Word>
bool repeats_word(const fill_work& fill) {
  constexpr std::size_t width = sizeof(Word);
  if (fill.element_bytes % width != 0 || reinterpret_cast<std::uintptr_t>(fill.destination) % width != 0)
    return false;
  const auto* const element = static_cast<const std::byte*>(fill.element);
  return std::memcmp(element, element + width, fill.element_bytes - width) == 0;
}

template <class Word>
Word first_word(const fill_work& fill) {
  Word word = 0;
  std::memcpy(&word, fill.element, sizeof word);
  return word;
}

}  // namespace

location locate(const void* pointer) {
  hipPointerAttribute_t facts = {};
  const hipError_t status = handled(hipPointerGetAttributes(&facts, pointer));
  // HIP 5 answers with an error for memory that it does not know.
  if (status == hipErrorInvalidValue) return {residence::pageable};
  check(status, "hipPointerGetAttributes");
  if (is_managed(facts)) return {residence::managed};
  if (memory_type(facts) == hipMemoryTypeDevice) return {residence::device, facts.device};
  return {memory_type(facts) == hipMemoryTypeHost ? residence::pinned : residence::pageable};
}

void* staging_pool::take() {
  void* buffer = nullptr;
  {
    const std::lock_guard guard(mutex_);
    if (!idle_.empty()) {
      buffer = idle_.back();
      idle_.pop_back();
      return buffer;
    }
  }
  check(hipHostMalloc(&buffer, buffer_bytes, hipHostMallocPortable | hipHostMallocCoherent), "hipHostMalloc");
  return buffer;
}

void staging_pool::give_back(void* buffer) noexcept {
  const std::lock_guard guard(mutex_);
  idle_.push_back(buffer);
}

transfers::~transfers() {
  if (staging_ != nullptr) device_.staging().give_back(staging_);
}

/// Whether the driver would block on a copy between two such places.
bool transfers::is_host_memory(residence place) const noexcept {
  return place == residence::managed ? device_.traits().managed_copy_blocks : place != residence::device;
}

void transfers::enqueue(const copy_work& copy) {
  const auto [from, giver] = locate(copy.source);
  const auto [to, taker] = locate(copy.destination);
  if (from == residence::device && to == residence::device && giver != taker)
    return copy_between_gpus(copy, giver, taker);
  if (is_host_memory(from) && is_host_memory(to)) return run_on_host(copy);
  if (from == residence::pageable || to == residence::pageable) return stage(copy, from, to);
  copy_on_device(copy);
}

/// Passes a copy through the pinned buffer, in parts that fit.
void transfers::stage(const copy_work& copy, residence from, residence to) {
  constexpr std::size_t room = staging_pool::buffer_bytes;
  const std::size_t rows_at_once = std::max<std::size_t>(room / copy.bytes, 1);
  for (std::size_t row = 0; row < copy.rows; row += rows_at_once) {
    copy_work part = copy.some_rows(row, std::min(rows_at_once, copy.rows - row));
    for (std::size_t done = 0; done < copy.bytes; done += room) {
      part.bytes = std::min(room, copy.bytes - done);
      stage_part(part, from, to);
      part.source = static_cast<const std::byte*>(part.source) + part.bytes;
      part.destination = static_cast<std::byte*>(part.destination) + part.bytes;
    }
  }
}

/// The stream's order keeps each use of the buffer apart from the next.
void transfers::stage_part(const copy_work& part, residence from, residence to) {
  if (staging_ == nullptr) staging_ = device_.staging().take();
  const copy_work inward = {part.source, staging_, part.bytes, part.rows, part.source_pitch, part.bytes};
  const copy_work outward = {staging_,  part.destination, part.bytes,
                             part.rows, part.bytes,       part.destination_pitch};
  from == residence::pageable ? run_on_host(inward) : copy_on_device(inward);
  to == residence::pageable ? run_on_host(outward) : copy_on_device(outward);
}

void transfers::enqueue(const fill_work& fill) {
  const residence place = locate(fill.destination).kind;
  if (place == residence::pageable || place == residence::pinned) return run_on_host(fill);
  if (repeats_word<std::uint8_t>(fill)) {
    check(hipMemsetAsync(fill.destination, first_word<std::uint8_t>(fill), fill.bytes, stream_),
          "hipMemsetAsync");
  } else if (repeats_word<std::uint16_t>(fill)) {
    check(hipMemsetD16Async(fill.destination, first_word<std::uint16_t>(fill), fill.bytes / 2, stream_),
          "hipMemsetD16Async");
  } else if (repeats_word<std::int32_t>(fill)) {
    check(hipMemsetD32Async(fill.destination, first_word<std::int32_t>(fill), fill.bytes / 4, stream_),
          "hipMemsetD32Async");
  } else if (is_host_memory(place)) {
    run_on_host(fill);
  } else {
    fill_by_doubling(fill);
  }
}

/// The library holds no device code, so it uploads one element and doubles it.
void transfers::fill_by_doubling(const fill_work& fill) {
  enqueue(copy_work{fill.element, fill.destination, fill.element_bytes});
  for (std::size_t done = fill.element_bytes; done < fill.bytes; done *= 2) {
    copy_on_device({fill.destination, static_cast<std::byte*>(fill.destination) + done,
                    std::min(done, fill.bytes - done)});
  }
}

bool transfers::try_enqueue(const prefetch_work& hint) {
  if (!device_.info().supports_prefetch || locate(hint.memory).kind != residence::managed) return true;
  if (device_.traits().prefetch_blocks) return false;
  prefetch_async(hint, device_.ordinal(), stream_);
  return true;
}

void transfers::enqueue(const discard_work& unwanted) {
  // The driver drops whole pages, and the rest of a page at either end may hold data that is in use.
  const std::span<std::byte> pages = whole_pages_in(unwanted.memory, unwanted.bytes);
  // Where the driver refuses, as it does unless every GPU could take it, the hint does nothing.
  if (device_.info().supports_prefetch && !pages.empty())
    ignore(discard_async(pages.data(), pages.size(), stream_));
}

void transfers::copy_on_device(const copy_work& copy) {
  const auto is_usable = [&](std::size_t pitch) { return pitch >= copy.bytes && pitch <= INT32_MAX; };
  if (copy.rows > 1 && is_usable(copy.source_pitch) && is_usable(copy.destination_pitch)) {
    return check(hipMemcpy2DAsync(copy.destination, copy.destination_pitch, copy.source, copy.source_pitch,
                                  copy.bytes, copy.rows, hipMemcpyDefault, stream_),
                 "hipMemcpy2DAsync");
  }
  for (std::size_t row = 0; row < copy.rows; ++row) {
    const copy_work one = copy.some_rows(row, 1);
    check(hipMemcpyAsync(one.destination, one.source, one.bytes, hipMemcpyDefault, stream_),
          "hipMemcpyAsync");
  }
}

/// Without peer access the driver stages the bytes through the host, which only its peer copy promises to do.
void transfers::copy_between_gpus(const copy_work& copy, int from, int to) {
  const bool is_direct = device_.peers().open(from) && device_.peers().open(to);
  if (is_direct && copy.rows > 1) return copy_on_device(copy);
  if (!is_direct && device_.traits().staged_peer_copy_blocks)
    return stage(copy, residence::device, residence::device);
  for (std::size_t row = 0; row < copy.rows; ++row) {
    const copy_work one = copy.some_rows(row, 1);
    check(hipMemcpyPeerAsync(one.destination, to, one.source, from, one.bytes, stream_),
          "hipMemcpyPeerAsync");
  }
}

void transfers::run_on_host(const work& step) {
  auto owned = std::make_unique<host_step>(host_step{device_, step});
  check(hipStreamAddCallback(stream_, run_host_step, owned.get(), 0), "hipStreamAddCallback");
  [[maybe_unused]] const host_step* const now_the_callbacks = owned.release();
}

}  // namespace hc::detail::hip
