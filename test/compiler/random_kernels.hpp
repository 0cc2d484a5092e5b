// Launches the kernels of random_kernels.py on `cpu` and on fibers, and compares every byte that they may
// write.
#pragma once

#include "random_functions.hpp"

#include <hc/array_view.hpp>
#include <hc/grid_launch.hpp>
#include <hc/group_algorithm.hpp>
#include <hc/memory.hpp>
#include <hc/parallel_for_each.hpp>
#include <hc/wavefront.hpp>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <span>

namespace test {

constexpr int most_items = 2048;
constexpr int inputs = 4096;
constexpr int outputs = 3 * most_items;
constexpr int board_cells = 32 * 520;

/// Values that the compiler cannot know.
struct arguments {
  int extent[3];  ///< Slowest first.
  int groups[3];  ///< Along each dimension.
  int zero;
  u32 minus_one;
  int few;    ///< From 0 to 7.
  int step;   ///< From 1 to 16.
  int part;   ///< From 0 to the size of a group.
  int limit;  ///< From 0 to the number of items.
  u32 table[8];
  const int* same;     ///< One number from 0 to 3, repeated for each item.
  const int* nowhere;  ///< Null.
};

struct launch {
  hc::accelerator_view queue;
  bool is_reference;
  const int* tile;
  void* in;
  void* out;
  void* alias;  ///< In some launches the same as `out`.
  void* result;
  void* board;  ///< Global memory through which the items of a group communicate.
  void* sums;
  arguments args;
};

/// SplitMix64, so that a failure repeats with any standard library.
struct dice {
  u64 state;

  u64 next() {
    u64 bits = state += 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return bits ^ bits >> 31;
  }
  int up_to(int most) { return static_cast<int>(next() % static_cast<u64>(most + 1)); }
};

template <class T>
void fill(void* cells, int count, dice& random) {
  for (T& cell : std::span(static_cast<T*>(cells), static_cast<std::size_t>(count))) {
    if constexpr (std::is_floating_point_v<T>) {
      cell = static_cast<T>(random.up_to(14000) - 7000) / 7;
    } else {
      cell = static_cast<T>(random.next());
    }
  }
}

/// Slowest first. Dimensions beyond the kernel's rank are zero.
struct shape {
  int extent[3];
  int tile[3];
};

struct kernel {
  using filler = void (*)(void*, int, dice&);

  int number;
  void (*start)(const launch&);
  bool needs_cpu_fibers;  ///< Some items return while others wait, which `checked` refuses.
  filler fill_in;
  filler fill_out;
  filler fill_board;
  shape shapes[3];
};

inline hc::grid_launch_parm grid_of(const launch& run, int rank, bool has_groups, std::size_t dynamic_bytes) {
  hc::grid_launch_parm lp = {.groupMemBytes = dynamic_bytes, .view = run.queue};
  for (int d = 0; d < rank; ++d) {
    lp.gridDim[d] = run.args.extent[rank - 1 - d];
    if (has_groups) lp.groupDim[d] = run.tile[rank - 1 - d];
  }
  return lp;
}

/// A kernel that waits behind the resulting pointer has to run on fibers.
template <class Function>
Function* hidden(Function* function) {
  Function* const volatile copy = function;
  return copy;
}

template <class Tiles, class Kernel>
void launch_or_hide(const launch& run, const Tiles& tiles, const Kernel& kernel) {
  using position = hc::tiled_index<Tiles::rank>;
  const auto hiding = [kernel](const position& t) {
    hidden(+[](const Kernel& body, const position& at) { body(at); })(kernel, t);
  };
  if (run.is_reference) return hc::parallel_for_each(run.queue, tiles, hiding).get();
  hc::parallel_for_each(run.queue, tiles, kernel).get();
}

/// Each array has room for the widest type.
struct memory {
  u64 in[inputs];
  u64 out[outputs];
  u64 other[outputs];
  u64 board[board_cells];
  u32 result[most_items];
  u32 sums[64];
  int same[most_items];
};

inline arguments arguments_for(const shape& sizes, memory& data, dice& random) {
  arguments args = {};
  args.minus_one = ~0U;
  args.few = random.up_to(7);
  args.step = 1 + random.up_to(15);
  args.same = data.same;
  int items = 1;
  int group_size = 1;
  for (int d = 0; d < 3 && sizes.tile[d] != 0; ++d) {
    args.extent[d] = sizes.extent[d];
    args.groups[d] = (sizes.extent[d] + sizes.tile[d] - 1) / sizes.tile[d];
    items *= sizes.extent[d];
    group_size *= std::min(sizes.tile[d], sizes.extent[d]);
  }
  args.part = random.up_to(group_size);
  args.limit = random.up_to(items);
  fill<u32>(args.table, 8, random);
  std::fill_n(data.same, most_items, random.up_to(3));
  return args;
}

/// An accelerator, and memory that its kernels reach.
class side {
 public:
  side(const char* accelerator, bool is_reference)
      : queue_(hc::accelerator(accelerator).create_view()),
        data_(hc::allocate<memory>(1, hc::memory::shared, queue_.get_accelerator())),
        is_reference_(is_reference) {}
  side(const side&) = delete;
  side& operator=(const side&) = delete;
  ~side() { hc::deallocate(data_); }

  const memory& run(const kernel& tested, int round) const {
    dice random = {static_cast<u64>(tested.number * 3 + round)};
    memory& data = *data_;
    std::memset(&data, 0, sizeof data);
    tested.fill_in(data.in, inputs, random);
    tested.fill_out(data.out, outputs, random);
    tested.fill_out(data.other, outputs, random);
    tested.fill_board(data.board, board_cells, random);
    fill<u32>(data.sums, 64, random);
    const shape& sizes = tested.shapes[round];
    tested.start({queue_, is_reference_, sizes.tile, data.in, data.out, round == 1 ? data.other : data.out,
                  data.result, data.board, data.sums, arguments_for(sizes, data, random)});
    return data;
  }

 private:
  hc::accelerator_view queue_;
  memory* data_;
  bool is_reference_;
};

/// Prints the first difference. It counts in words of the array's declared type, whatever the kernel stores.
template <class Word, std::size_t Count>
bool differ(const char* name, const Word (&ours)[Count], const Word (&theirs)[Count]) {
  if (std::memcmp(ours, theirs, sizeof ours) == 0) return false;
  for (std::size_t at = 0; at < Count; ++at) {
    Word pair[2];
    std::memcpy(pair, ours + at, sizeof(Word));
    std::memcpy(pair + 1, theirs + at, sizeof(Word));
    if (pair[0] == pair[1]) continue;
    std::printf("  %s has %#llx at byte %zu, and %#llx on fibers\n", name, 0ULL + pair[0], at * sizeof(Word),
                0ULL + pair[1]);
    break;
  }
  return true;
}

inline bool passes(const kernel& tested, const side& subject, const side& reference) {
  for (int round = 0; round < 3; ++round) {
    try {
      const memory& theirs = reference.run(tested, round);
      const memory& ours = subject.run(tested, round);
      if (!differ("in", ours.in, theirs.in) && !differ("out", ours.out, theirs.out) &&
          !differ("alias", ours.other, theirs.other) && !differ("board", ours.board, theirs.board) &&
          !differ("result", ours.result, theirs.result) && !differ("sums", ours.sums, theirs.sums))
        continue;
      std::printf("kernel %d differs in launch %d\n", tested.number, round);
    } catch (const std::exception& error) {
      std::printf("kernel %d fails in launch %d: %s\n", tested.number, round, error.what());
    }
    return false;
  }
  return true;
}

/// Takes the arguments of `main`, which may choose kernels by number, and returns its status.
inline int check_all(std::span<const kernel> kernels, int count, char** words) {
  const side subject("cpu", false);
  const side cpu_fibers("cpu", true);
  const side checked("checked", true);
  int wrong = 0;
  for (const kernel& each : kernels) {
    const auto names_it = [&](const char* word) { return std::strtol(word, nullptr, 10) == each.number; };
    if (count > 1 && std::none_of(words + 1, words + count, names_it)) continue;
    if (!passes(each, subject, each.needs_cpu_fibers ? cpu_fibers : checked)) ++wrong;
    std::fflush(stdout);
  }
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

}  // namespace test
