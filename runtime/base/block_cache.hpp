// Memory for nodes, which one thread allocates and another frees.
#pragma once

#include <cstddef>

namespace hc::detail {

/// In that pattern malloc's threads contend for one lock, which doubles the cost of a launch. These keep a
/// bounded stock of blocks and trade it between threads in batches. Blocks are aligned to a cache line.
void* allocate_block(std::size_t bytes);

/// `bytes` is what the block was allocated with.
void free_block(void* block, std::size_t bytes) noexcept;

}  // namespace hc::detail
