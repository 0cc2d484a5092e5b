#include "multi_device/divided_launch.hpp"

#include "base/refuse.hpp"
#include "base/text.hpp"
#include "launch/query.hpp"
#include "queue/registry.hpp"

#include <hc/detail/abi/division.hpp>
#include <hc/exception.hpp>

#include <algorithm>
#include <memory>
#include <utility>

namespace hc::detail {
namespace {

/// Tells the divided views that are copied on this thread which rows are theirs.
class part_scope {
 public:
  part_scope(std::int64_t first, std::int64_t last, int group) noexcept
      : first_(first), last_(last), group_(std::max(group, 1)), outer_(std::exchange(current, this)) {}
  part_scope(const part_scope&) = delete;
  part_scope& operator=(const part_scope&) = delete;
  ~part_scope() { current = outer_; }

  row_range rows_of(int rows, row_rule rule) noexcept {
    has_met_rows_per_group = has_met_rows_per_group || rule.is_per_group;
    const std::int64_t items = rule.is_per_group ? group_ : 1;
    const std::int64_t end = std::min<std::int64_t>((last_ - 1) / items + 1, rows);
    const auto first = static_cast<int>(std::clamp<std::int64_t>(first_ / items - rule.halo, 0, rows));
    return {first, static_cast<int>(std::min<std::int64_t>(end + rule.halo, rows)) - first};
  }

  static inline constinit thread_local part_scope* current = nullptr;
  bool has_met_rows_per_group = false;

 private:
  std::int64_t first_;
  std::int64_t last_;
  int group_;
  part_scope* outer_;
};

/// Finds out by copying the kernel.
bool has_rows_per_group(const command_request& request) {
  const erased_type& body = request.payload;
  if (body.copy == nullptr) return false;
  std::size_t room = body.size + body.alignment;
  const auto memory = std::make_unique<std::byte[]>(room);
  void* copy = memory.get();
  std::align(body.alignment, body.size, copy, room);
  part_scope trial(0, 1, 1);  // NOLINT(misc-const-correctness): the copy changes it.
  body.copy(request.payload_source, copy);
  if (body.destroy != nullptr) body.destroy(copy);
  return trial.has_met_rows_per_group;
}

/// On every queue, whatever its share, so that an error does not depend on the size.
void check_before_any_part(const queue_set& set, const command_request& request, const launch_work& launch) {
  const std::string lead = "launch of " + request.name.str() + " on ";
  for (const accelerator_view& each : set.queues()) {
    device& target = queue_of(each).accelerator();
    check_fit(lead + target.info().name, target, *launch.code, launch.shape);
  }
  if (launch.shape.group[0] == 0 && has_rows_per_group(request))
    throw invalid_compute_domain(lead + "a queue_set: divided_by_group needs a tiled extent or a groupDim");
}

}  // namespace

launch_division::launch_division(const queue_set& queues, int grid_dimension, std::int64_t items_per_row)
    : set(queues), dimension(grid_dimension), row_items(items_per_row) {
  if (dimension < 0 || dimension > 2)
    throw invalid_compute_domain(text("launch_along: dimension ", dimension, " is not 0, 1 or 2"));
  if (set.queues().empty()) throw runtime_exception("queue_set: it has been moved from");
  pending_division = this;
}

launch_division::~launch_division() { pending_division = nullptr; }

completion_future submit_in_parts(const completion_future& after, command_request request) {
  const launch_division& division = *std::exchange(pending_division, nullptr);
  auto& launch = std::get<launch_work>(request.task);
  check_before_any_part(division.set, request, launch);

  const int group = launch.shape.group[division.dimension];
  const std::int64_t rows = launch.shape.grid[division.dimension] / division.row_items;
  std::vector<completion_future> parts;
  for (const work_share& share : shares_of(division.set, rows, group)) {
    const part_scope narrowed(share.first, share.last, group);
    launch.part = {division.dimension, share.first * division.row_items, share.last * division.row_items};
    // It copies the kernel, or moves one that is trivially copyable, so the source serves again.
    parts.push_back(submit(queue_of(share.queue), after, request));
  }
  return join_all(std::move(parts));
}

row_range rows_in_part(int rows, row_rule rule) noexcept {
  return part_scope::current != nullptr ? part_scope::current->rows_of(rows, rule) : row_range{0, rows};
}

void throw_outside_part(int row, row_range own) {
  refuse(text("row ", row, " is outside this part of a divided view, which has ", own.count, " rows from ",
              own.first, " on"));
}

void throw_negative_halo(int halo) { refuse(text("divided: a halo of ", halo, " rows is negative")); }

}  // namespace hc::detail
