#include "base/block_cache.hpp"

#include "base/spin.hpp"

#include <unistd.h>

#include <array>
#include <cstdint>
#include <mutex>
#include <new>
#include <utility>

namespace hc::detail {
namespace {

// A sanitizer must see every block's life.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr std::size_t size_classes = 0;
#else
constexpr std::size_t size_classes = 9;  // Up to the size of a storage.
#endif
constexpr std::size_t class_step = 128;
constexpr std::size_t batch_size = 32;
constexpr std::size_t most_batches = 64;
constexpr std::align_val_t alignment{cache_line};

/// Aligns by hand, because an aligned `new` splits a chunk and frees its ends, which takes twice as long. The
/// address that `new` gave is kept in front of the block.
void* create_block(std::size_t bytes) {
  auto* const start = static_cast<std::byte*>(::operator new(bytes + cache_line));
  std::byte* const block = start + cache_line - reinterpret_cast<std::uintptr_t>(start) % cache_line;
  reinterpret_cast<void**>(block)[-1] = start;
  return block;
}

void destroy_block(void* block) noexcept { ::operator delete(static_cast<void**>(block)[-1]); }

/// Pointers rather than a linked list, so that handing blocks over touches none of them.
struct batch {
  std::size_t count = 0;
  std::array<void*, batch_size> blocks = {};

  void free_all() noexcept {
    while (count > 0) destroy_block(blocks[--count]);
  }
};

/// No thread waits for another here. One that finds it in use goes to `malloc` instead.
class depot {
 public:
  void put(batch& full) noexcept {
    if (const std::unique_lock guard(lock_, std::try_to_lock); guard && count_.load() < most_batches)
      batches_[count_++] = std::exchange(full, {});
    full.free_all();
  }

  void refill(batch& empty) noexcept {
    if (count_.load(std::memory_order_relaxed) == 0) return;
    if (const std::unique_lock guard(lock_, std::try_to_lock); guard && count_.load() > 0)
      empty = batches_[--count_];
  }

 private:
  spin_lock lock_;
  std::atomic<std::size_t> count_ = 0;
  std::array<batch, most_batches> batches_ = {};
};

constinit std::array<depot, size_classes> depots;

using thread_stock = std::array<batch, size_classes>;
constinit thread_local thread_stock* own_stock = nullptr;

/// Null once the thread is ending: later destructors may still use hc.
thread_stock* stock() noexcept {
  struct owner {
    owner() noexcept { own_stock = new (std::nothrow) thread_stock; }
    ~owner() {
      // The main thread ends in `exit`, which a signal handler may have called while `malloc` holds its lock.
      if (own_stock == nullptr || gettid() == getpid()) return;
      for (batch& each : *own_stock) each.free_all();
      delete std::exchange(own_stock, nullptr);
    }
  };
  if (own_stock == nullptr) thread_local const owner created;
  return own_stock;
}

}  // namespace

void* allocate_block(std::size_t bytes) {
  const std::size_t size_class = (bytes - 1) / class_step;
  if (size_class + 1 > size_classes) return ::operator new(bytes, alignment);
  if (thread_stock* const own = stock()) {
    batch& ready = (*own)[size_class];
    if (ready.count == 0) depots[size_class].refill(ready);
    if (ready.count > 0) return ready.blocks[--ready.count];
  }
  return create_block((size_class + 1) * class_step);
}

void free_block(void* block, std::size_t bytes) noexcept {
  const std::size_t size_class = (bytes - 1) / class_step;
  if (size_class + 1 > size_classes) return ::operator delete(block, alignment);
  thread_stock* const own = stock();
  if (own == nullptr) return destroy_block(block);
  batch& ready = (*own)[size_class];
  if (ready.count == batch_size) depots[size_class].put(ready);
  ready.blocks[ready.count++] = block;
}

}  // namespace hc::detail
