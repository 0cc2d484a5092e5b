// The views of one command, from the call until it has its place among their users.
#pragma once

#include "coherence/storage.hpp"
#include "queue/data_use.hpp"

#include <optional>

namespace hc::detail {

enum class use_mode {
  read,
  read_write,
  overwrite,  ///< Needs none of the old contents.
  touch,      ///< Stands in for untracked work: ordered as a writer, but changes no validity.
};

struct view_use {
  view_use(storage& whole, device* where, use_mode how, std::size_t element, auto&&... part)
      : data(&whole),
        bytes(std::forward<decltype(part)>(part)...),
        place(where),
        mode(how),
        element_bytes(element) {}

  storage* data;
  footprint bytes;
  device* place;
  use_mode mode;
  std::size_t element_bytes;  ///< Zero unless the user of the view accepts other strides.
  ref<storage> kept;          ///< Only where the caller's own views do not keep it alive for long enough.
  replica* copy = nullptr;
  bool is_array_reference = false;

  bool reads() const noexcept { return mode == use_mode::read || mode == use_mode::read_write; }

  /// After `reserve`: the address of the view that was added. Changes `strides` if the replica is packed.
  std::byte* locate(const view_shape& shape, std::int64_t* strides) const noexcept;
};

/// Memory is reserved at the call, where the caller can wait for room and be told of an error. Validity and
/// order are settled when the command enters its stream, which does neither.
class view_uses : public data_use {
 public:
  // NOLINTNEXTLINE(modernize-use-equals-default): `make_unique` would then zero the vector's whole buffer.
  view_uses() noexcept {}
  /// For the many uses of a graph, which are never packed. `reserve` needs them sorted by storage, place and
  /// offset, and then takes one pass over them. Only `insert` may add any.
  explicit view_uses(std::span<const view_use> given);

  view_uses(const view_uses&) = delete;
  view_uses& operator=(const view_uses&) = delete;
  ~view_uses() override;

  static void* operator new(std::size_t bytes) { return allocate_block(bytes); }
  static void operator delete(void* memory, std::size_t bytes) noexcept { free_block(memory, bytes); }

  /// A view with no elements is left out. The storage must live until the command has been submitted.
  void add(storage& data, const footprint& bytes, device* place, use_mode mode,
           std::size_t element_bytes = 0) {
    if (!bytes.is_empty()) uses_.emplace_back(data, place, mode, element_bytes, bytes);
  }

  /// Returns whether the view has elements.
  bool add(storage& data, std::size_t offset, const view_shape& shape, device* place, use_mode mode,
           bool accepts_strides) {
    const std::size_t element_bytes = accepts_strides && shape.strides != nullptr ? shape.element_bytes : 0;
    if (!uses_.emplace_back(data, place, mode, element_bytes, offset, shape).bytes.is_empty()) return true;
    uses_.pop_back();
    return false;
  }

  /// Adds a use at a position that keeps the order of the others.
  const view_use& insert(std::ptrdiff_t position, const view_use& use) {
    return *uses_.insert(uses_.begin() + position, use);
  }

  /// `add`, but a range that continues the last one moves with it, in one copy.
  void add_or_extend(storage& data, byte_range range, device* place, use_mode mode);

  /// All of an array, which the kernel reaches through a reference. It counts as written, so no two such
  /// kernels overlap.
  void add_array_reference(storage& data, device* place);

  std::span<const view_use> uses() const noexcept { return {uses_.data(), uses_.size()}; }

  /// The use that those bytes were added as, or as a part of. Null if there are no bytes.
  const view_use* find(const storage& data, const footprint& bytes) const noexcept;

  /// Gives each use a replica, and keeps that from eviction. Throws `out_of_memory`.
  void reserve();

  /// Tells the storages of work that will be bound later.
  void note_held_back(node& user);

  /// Queues the transfers that `user` needs, enters it in the state of each view, and appends what it must
  /// wait for. If it throws, `user` must do nothing but still wait, and the data then keeps its contents.
  void bind_to(node& user, queue& home, copy_cause cause, dependency_list& found);

  void hold(command& user) noexcept override;
  bool try_bind(command& user) noexcept override;
  void fetch(command& user) noexcept override;
  bool is_needed_after_binding() const noexcept override { return has_array_references_; }
  bool are_unaliased(std::span<const std::byte> kernel) const noexcept override;
  void note_kernel_start() noexcept override;

 private:
  /// The ways to fit the views into a device, in the order in which they are tried.
  enum class fit {
    roomy,   ///< A storage that takes at most half the device is allocated whole.
    tight,   ///< A view gets the range from its first byte to its last.
    packed,  ///< A view gets its elements without the gaps between them.
  };

  struct shortage {
    storage* data;
    device* place;
    footprint window;
    bool is_hopeless = false;  ///< The windows of the command together exceed the device.
  };

  /// Locks each storage once.
  class storage_locks {
   public:
    explicit storage_locks(const view_uses& all);
    storage_locks(const storage_locks&) = delete;
    storage_locks& operator=(const storage_locks&) = delete;
    ~storage_locks() {
      for (const storage* const each : locked_) each->lock.unlock();
    }

   private:
    small_vector<const storage*, 32> locked_;
  };

  std::optional<footprint> assign_replica(view_use& use, fit wanted, const footprint& dense) const;
  std::optional<shortage> assign_replicas(fit wanted);
  bool supply(const shortage& missing);
  void end_reservations() noexcept;
  bool try_bind_to(node& user, queue& home, dependency_list& found);
  void fetch_for(copy_cause cause);
  void cancel(command& user) noexcept;
  void note_array_references(node& user) const;
  void list_held_back_writes(const std::string& command);
  void unlist_held_back_writes() noexcept;

  small_vector<view_use, 4> uses_;
  /// What was fetched for it, if the profiler is on. A transfer that ends before the command is bound would
  /// otherwise not be among its dependencies.
  std::vector<ref<node>> transfers_;
  bool is_reserved_ = false;  ///< On a device.
  bool is_sorted_ = false;
  bool has_array_references_ = false;
  bool has_listed_writes_ = false;
  bool has_failed_ = false;            ///< Its command is cancelled, and is not bound.
  bool has_begun_on_checked_ = false;  ///< If not, another kernel may be using the references.
};

/// A marker on `owner` that uses the views. `function` is what a trace says that the program called.
completion_future submit_marker(queue& owner, std::unique_ptr<view_uses> uses, const char* function);

/// Allocates the own memory of an array or a collection. Throws `out_of_memory`.
void allocate_at_home(storage& data);

/// The replica of the whole storage on a device, which from now on is never evicted. Not for the host.
replica& fix_replica(storage& data, device& place);

}  // namespace hc::detail
