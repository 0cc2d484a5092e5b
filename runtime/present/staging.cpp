#include "present/staging.hpp"

#include "future/access.hpp"
#include "present/table.hpp"
#include "transfer/copy_command.hpp"

#include <algorithm>

namespace hc::detail::present {
namespace {

constexpr std::size_t least_batch_bytes = std::size_t{32} << 20;
constexpr std::size_t most_batch_bytes = std::size_t{256} << 20;

using staging_block = std::shared_ptr<block>;

/// Rows that are apart on the device, and one after another on the host.
struct device_run {
  address device;
  std::size_t bytes;
  address allocation;
  std::size_t rows = 1;
  std::size_t pitch = 0;
};

completion_future submit_copy(queue& user, direction way, const device_run& run, std::byte* host,
                              staging_block memory) {
  std::byte* const on_device = pointer_to(run.device);
  const bool is_upload = way == direction::in;
  const copy_work copy = is_upload ? copy_work{host, on_device, run.bytes, run.rows, run.bytes, run.pitch}
                                   : copy_work{on_device, host, run.bytes, run.rows, run.pitch, run.bytes};
  return submit_staged_copy(user, {}, copy, is_upload, std::move(memory));
}

/// Hands out the pieces in batches that each fit one staging block.
class batcher {
 public:
  explicit batcher(std::span<const piece> pieces) : pieces_(pieces) {
    std::size_t total = 0;
    for (const piece& each : pieces) total += each.bytes + each.padding;
    limit_ = std::clamp(total / 8, least_batch_bytes, most_batch_bytes);
  }

  bool is_done() const noexcept { return pieces_.empty(); }

  /// Takes the next piece if it is worth a copy of its own.
  const piece* take_direct() noexcept {
    const piece* const next = pieces_.data();
    if (!is_direct(*next)) return nullptr;
    pieces_ = pieces_.subspan(1);
    return next;
  }

  /// Calls `visit(part, offset)` for each part of the next batch, moves past it, and returns its size.
  template <class Visit>
  std::size_t take_batch(const Visit& visit) {
    std::size_t end = 0;
    address continues_at = 0;
    std::size_t gap = 0;
    while (!is_done() && end < limit_ && !is_direct(pieces_.front())) {
      piece part = pieces_.front();
      part = {part.host + done_, part.device + done_, part.bytes - done_, part.allocation, part.padding};
      const std::size_t offset = end + (part.device == continues_at ? gap : 0);
      const std::size_t room =
          (part.host + limit_ - end + sizeof(address)) / sizeof(address) * sizeof(address) - part.host;
      if (part.bytes > room) {
        part.bytes = room;
        done_ += room;
      } else {
        pieces_ = pieces_.subspan(1);
        done_ = 0;
      }
      visit(part, offset);
      end = offset + part.bytes;
      gap = part.padding;
      continues_at = part.device + part.bytes + gap;
    }
    return end;
  }

 private:
  bool is_direct(const piece& next) const noexcept { return next.is_plain && next.bytes >= limit_; }

  std::span<const piece> pieces_;
  std::size_t done_ = 0;  ///< Of the first piece.
  std::size_t limit_;
};

/// The copies of a batch, in the order of its staging block.
std::vector<device_run> runs_of(batcher next, std::size_t& bytes) {
  std::vector<device_run> runs;
  std::size_t run_offset = 0;
  const auto close_run = [&] {
    if (runs.size() < 2) return;
    device_run& before = runs[runs.size() - 2];
    const device_run& last = runs.back();
    const std::size_t pitch = before.rows == 1 ? last.device - before.device : before.pitch;
    if (last.allocation != before.allocation || last.bytes != before.bytes || last.device < before.device ||
        last.device != before.device + before.rows * pitch)
      return;
    before = {before.device, before.bytes, before.allocation, before.rows + 1, pitch};
    runs.pop_back();
  };
  bytes = next.take_batch([&](const piece& part, std::size_t offset) {
    if (runs.empty() || part.allocation != runs.back().allocation ||
        part.device != runs.back().device + (offset - run_offset)) {
      close_run();
      runs.push_back({part.device, 0, part.allocation});
      run_offset = offset;
    }
    runs.back().bytes = offset - run_offset + part.bytes;
  });
  close_run();
  return runs;
}

struct batch {
  std::vector<device_run> runs;
  staging_block memory;

  batch(queue& user, const char* operation, const batcher& next) {
    std::size_t bytes = 0;
    runs = runs_of(next, bytes);
    memory = staging_buffer(operation, &user.accelerator(), bytes);
  }

  void visit(batcher& next, const piece_visitor& visitor) const {
    next.take_batch([&](const piece& part, std::size_t offset) {
      visitor(part, static_cast<std::byte*>(memory->start) + offset);
    });
  }

  void submit(queue& user, direction way, queued_copies& queued) const {
    auto* staged = static_cast<std::byte*>(memory->start);
    for (const device_run& each : runs) {
      queued.last = submit_copy(user, way, each, staged, memory);
      auto& copy = static_cast<command&>(*access::node_of(queued.last));
      if (user.accelerator().info().is_gpu && copy.in_stream.issued_to.load() == nullptr)
        queued.unconfirmed.emplace_back(&copy);
      deliver_if(refusal_of(queued.last));
      staged += each.bytes * each.rows;
    }
  }
};

void copy_directly(queue& user, direction way, const piece& whole) {
  submit_copy(user, way, {whole.device, whole.bytes, whole.allocation}, pointer_to(whole.host), nullptr)
      .get();
}

}  // namespace

void confirm(std::span<const ref<node>> copies) {
  for (const ref<node>& each : copies) {
    each->wait();
    deliver_if(each->failed());
  }
}

queued_copies stage_in(queue& user, const char* operation, std::span<const piece> pieces,
                       const piece_visitor& fill) {
  queued_copies queued;
  completion_future before_last;
  for (batcher next(pieces); !next.is_done();) {
    if (const piece* const whole = next.take_direct()) {
      copy_directly(user, direction::in, *whole);
      continue;
    }
    before_last.get();
    const batch packed(user, operation, next);
    packed.visit(next, fill);
    before_last = queued.last;
    packed.submit(user, direction::in, queued);
  }
  return queued;
}

void stage_out(queue& user, const char* operation, std::span<const piece> pieces,
               const piece_visitor& drain) {
  for (batcher next(pieces); !next.is_done();) {
    if (const piece* const whole = next.take_direct()) {
      copy_directly(user, direction::out, *whole);
      continue;
    }
    const batch packed(user, operation, next);
    queued_copies queued;
    packed.submit(user, direction::out, queued);
    confirm(queued.unconfirmed);
    queued.last.get();
    packed.visit(next, drain);
  }
}

}  // namespace hc::detail::present
