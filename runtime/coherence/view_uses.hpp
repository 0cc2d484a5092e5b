// The views of one command, from the call to its end.
#pragma once

#include "coherence/coherence.hpp"
#include "queue/data_use.hpp"

#include <array>
#include <memory_resource>
#include <optional>

namespace hc::detail {

enum class use_mode {
  read,
  read_write,
  overwrite,  ///< Needs none of the old contents.
  touch,      ///< Stands in for untracked work: ordered as a writer, but changes no validity.
};

/// Memory is reserved at the call, where the caller can wait for room and be told of an error. Validity and
/// order are settled at the release, which does neither.
class view_uses : public data_use {
 public:
  struct use {
    ref<storage> data;
    device* place;
    use_mode mode;
    byte_range hull;
    std::unique_ptr<run_list> pieces = nullptr;  ///< Null if it has no gaps.
    replica* copy = nullptr;
    bool is_loan = false;

    run_span runs() const noexcept { return pieces ? run_span(*pieces) : run_span(&hull, 1); }
  };

  view_uses() {
    uses_.reserve(4);
    hazards_.reserve(4);
  }
  view_uses(const view_uses&) = delete;
  view_uses& operator=(const view_uses&) = delete;
  ~view_uses() override;

  static void* operator new(std::size_t bytes);
  static void operator delete(void* memory, std::size_t bytes) noexcept;

  /// A view with no elements is left out.
  void add(storage& data, std::size_t offset, const view_shape& shape, device* place, use_mode mode);
  void add(storage& data, byte_range range, device* place, use_mode mode);

  /// `add`, but a range that continues the last one moves with it, in one copy.
  void add_or_extend(storage& data, byte_range range, device* place, use_mode mode);

  /// All of an array, which the kernel reaches through a reference. It counts as written, so no two such
  /// kernels overlap.
  void add_loan(storage& data, device* place);
  std::span<const use> uses() const noexcept { return uses_; }

  /// Gives each use a replica, and keeps that from eviction. Throws `out_of_memory`.
  void reserve();

  /// After `reserve`: the address of the first of some bytes that were added. Null if there are none.
  std::byte* address_of(const storage& data, byte_range hull) const noexcept;

  void hold(command& user) noexcept override;
  lifetime bind(command& user) noexcept override;
  void note_kernel_start() noexcept override;
  std::span<const hazard> hazards() const noexcept { return hazards_; }

 private:
  /// A storage that takes at most half the device is allocated whole, unless memory is `tight`.
  enum class fit { roomy, tight };

  struct shortage {
    const use* user;
    device* place;
    byte_range window;
  };

  std::optional<shortage> assign_replicas(fit wanted);
  byte_range window_for(const use& first) const noexcept;
  bool supply(const shortage& missing);
  void collect_hazards(const command& user);
  void record(command& user);
  void note_borrower(command& user) const;

  /// Enough for a few views, so that a launch with them allocates once.
  std::array<std::byte, 320> arena_;
  std::pmr::monotonic_buffer_resource memory_{arena_.data(), arena_.size()};
  std::pmr::vector<use> uses_{&memory_};
  hazard_list hazards_{&memory_};
  bool is_reserved_ = false;
  bool has_failed_ = false;                    ///< While it was held back.
  mutable bool has_begun_on_checked_ = false;  ///< If not, another kernel may have the loans.
};

/// A marker on `owner` that uses the views.
completion_future submit_marker(queue& owner, std::unique_ptr<view_uses> uses);

/// Allocates the own memory of an array or a collection. Throws `out_of_memory`.
void allocate_at_home(storage& data);

/// The replica of the whole storage on a device, which from now on is never evicted. Not for the host.
replica& fix_replica(storage& data, device& place);

}  // namespace hc::detail
