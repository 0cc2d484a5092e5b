// Puts a node, the user's objects and its name in one allocation.
#pragma once

#include "base/block_cache.hpp"
#include "future/access.hpp"

#include <hc/detail/abi/erased.hpp>

#include <cstddef>
#include <cstring>
#include <memory>
#include <new>
#include <string_view>

namespace hc::detail {

/// Owns the memory until a node is built in it.
class node_storage {
 public:
  node_storage(std::size_t node_bytes, std::size_t payload_bytes)
      : bytes_(node_bytes + payload_bytes),
        memory_(allocate_block(bytes_)),
        free_(static_cast<std::byte*>(memory_) + node_bytes),
        room_(payload_bytes) {}
  node_storage(const node_storage&) = delete;
  node_storage& operator=(const node_storage&) = delete;
  ~node_storage() {
    if (memory_ != nullptr) free_block(memory_, bytes_);
  }

  static std::size_t room_for(const erased_type& type) noexcept { return type.size + type.alignment - 1; }
  static std::size_t room_for(const profile::name& name) noexcept {
    return name.is_static ? 0 : name.text.size();
  }

  void* take(const erased_type& type) noexcept {
    void* const object = std::align(type.alignment, type.size, free_, room_);
    free_ = static_cast<std::byte*>(free_) + type.size;
    room_ -= type.size;
    return object;
  }

  /// A name that lives as long as the node.
  profile::name keep(profile::name name) noexcept {
    if (name.is_static || name.text.empty()) return name;
    auto* const copy = static_cast<char*>(take({.size = name.text.size()}));
    std::memcpy(copy, name.text.data(), name.text.size());
    name.text = {copy, name.text.size()};
    return name;
  }

  /// The node's constructor must not throw.
  template <class Node, class... Arguments>
  Node& build(Arguments&&... arguments) noexcept {
    Node& built = *::new (std::exchange(memory_, nullptr)) Node(std::forward<Arguments>(arguments)...);
    built.block_bytes_ = bytes_;
    return built;
  }

 private:
  std::size_t bytes_;
  void* memory_;
  void* free_;
  std::size_t room_;
};

}  // namespace hc::detail
