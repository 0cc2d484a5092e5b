#include "pipeline.hpp"

#include "array_references.hpp"
#include "callees.hpp"
#include "closure_copies.hpp"
#include "entry.hpp"
#include "flatten.hpp"
#include "group_atomics.hpp"
#include "inductions.hpp"
#include "lower_runtime_calls.hpp"
#include "obstacles.hpp"
#include "phase_loops.hpp"
#include "private_memory.hpp"
#include "recompute.hpp"
#include "source_marks.hpp"
#include "strided_loops.hpp"
#include "uniform_branches.hpp"
#include "variables.hpp"

namespace hc::compiler {
namespace {

/// A sanitizer should see the accesses that the source makes.
bool may_vectorise(const Function& kernel) {
  constexpr std::array against = {Attribute::SanitizeAddress, Attribute::SanitizeHWAddress,
                                  Attribute::SanitizeMemory, Attribute::SanitizeThread,
                                  Attribute::OptimizeForSize};
  return none_of(against, [&](Attribute::AttrKind each) { return kernel.hasFnAttribute(each); });
}

/// What the passes may do with a kernel's items.
struct freedoms {
  freedoms(toolkit& tools, Function& item)
      : shares_thread_state(may_use_thread_state(tools, item)),
        runs_items_alone(shares_thread_state || may_throw(item)),
        may_interleave(!runs_items_alone && !may_spin(item)) {}

  bool shares_thread_state;
  bool runs_items_alone;
  bool may_interleave;  ///< An item may be stopped between two of the kernel's own sync points.
};

Function& lowered_item(toolkit& tools, const kernel_request& request, const flat_kernel& flat,
                       traversal order) {
  Function& item = make_item_function(tools, request, flat, order);
  lower_runtime_calls(tools, request, item);
  unlock_group_atomics(tools, item);
  return item;
}

split_kernel split_at_syncs(toolkit& tools, const kernel_request& request, Function& item, traversal order,
                            bool may_interleave) {
  const exchange_map exchanges = lower_exchanges(tools, request, item);
  split_inductions(tools, item);
  // In a tile that is only a vector wide, one vector already reads all that is contiguous.
  const bool has_long_rows =
      order == traversal::by_short_runs ||
      (order == traversal::by_groups && (request.tile_width == 0 || request.tile_width > 16));
  if (may_interleave && has_long_rows) interchange_strided_loops(tools, request, item, order);
  hoist_uniform_branches(tools, item, may_interleave);
  widen_private_memory(tools, request, item);
  recompute_after_syncs(tools, item);
  return split_regions(tools, request, item, exchanges);
}

/// Whether a kernel that has no sync point of its own is better off with one in a loop.
bool gains_from_interchange(toolkit& tools, Function& item) {
  if (is_irreducible(item) || !freedoms(tools, item).may_interleave || !all<AllocaInst>(item).empty())
    return false;
  ValueToValueMapTy map;
  Function& copy = tools.copy_of(item, "trial", map);
  split_inductions(tools, copy);
  return has_strided_loop(tools, copy);
}

/// Gives null if the kernel is better off with its fallback.
Function* compile_as_loops(toolkit& tools, const kernel_request& request, const flat_kernel& flat,
                           bool has_waits, traversal order, const remarks& report) {
  Function& item = lowered_item(tools, request, flat, order);
  if (order == traversal::by_rows && gains_from_interchange(tools, item)) {
    if (Function* const entry =
            compile_as_loops(tools, request, flat, has_waits, traversal::by_short_runs, report))
      return entry;
  }
  if (is_irreducible(item)) {
    if (has_waits)
      report.stays_on_fibers(item.front().front(), "one of its loops can be entered at two places");
    return nullptr;
  }
  const bool owns_tile_static = !has_opaque_calls(tools, item);
  const freedoms allowed(tools, item);
  unmark_synchronised_loads(item, allowed.shares_thread_state);
  const vector_policy policy = allowed.runs_items_alone || !may_vectorise(item) ? vector_policy::never
                               : has_waits                                      ? vector_policy::if_faster
                                                                                : vector_policy::if_regular;
  Function& fill_closures = share_closure_copies(tools, item);
  const split_kernel kernel = split_at_syncs(tools, request, item, order, allowed.may_interleave);

  std::vector<std::unique_ptr<item_loops>> loops;
  SmallVector<unsigned> lanes;
  for (const region& each : kernel.regions) {
    loops.push_back(std::make_unique<item_loops>(tools, request, each, policy,
                                                 order == traversal::by_groups ? request.tile_width : 0));
    if (!loops.back()->runs_once()) lanes.push_back(loops.back()->lanes());
  }
  const entry_plan plan = {kernel, fill_closures,    loops,
                           order,  owns_tile_static, !has_waits && order != traversal::by_rows};
  const bool gains = plan.has_vectors() || (loops.size() == 1 && loops.front()->is_narrowed());
  if (!has_waits && (!gains || !arrays_fit_the_stack(tools))) return nullptr;
  if (plan.forwards_short_rows) flatten(tools, *request.fallback);
  report.runs_as_loops(*flat.function, lanes);
  return &build_entry(tools, request, plan, flat.scope);
}

Function& compile_fallback(toolkit& tools, const kernel_request& request, bool has_no_fibers) {
  flatten(tools, *request.fallback);
  if (request.item == nullptr && !has_opaque_calls(tools, *request.fallback)) {
    make_tile_static_local(*request.fallback);
    tools.simplify(*request.fallback);
  }
  tools.finish_pass("place-variables", *request.fallback);
  if (request.item == nullptr) trim_phase_loops(tools, *request.fallback);
  return build_forwarding_entry(tools, request, has_no_fibers);
}

const Instruction* find_call_that_needs_its_item(Function& function) {
  const auto found = find_if(instructions(function),
                             [](const Instruction& each) { return needs_its_item(runtime_call_of(each)); });
  return found != inst_end(function) ? &*found : nullptr;
}

Function& compile_request(toolkit& tools, const kernel_request& request, const remarks& report) {
  if (request.item == nullptr) return compile_fallback(tools, request, true);
  const flat_kernel flat = flatten_kernel(tools, request);
  const bool has_waits =
      request.has_groups && any_of(instructions(*flat.function),
                                   [](const Instruction& each) { return waits(runtime_call_of(each)); });
  if (const Instruction* const call = has_waits ? nullptr : find_call_that_needs_its_item(*flat.function)) {
    report.stays_on_fibers(*call, "it asks which item it is, and has no tile with a barrier or a shuffle");
    return compile_fallback(tools, request, false);
  }
  if (const std::optional<obstacle> found = find_obstacle(tools, flat)) {
    const bool needs_fibers = has_waits || (request.has_groups && found->may_hide_a_wait);
    if (needs_fibers) report.stays_on_fibers(*found->where, found->why);
    return compile_fallback(tools, request, !needs_fibers);
  }
  // Without a wait, the fallback already runs as a loop, and knows what to do with the rest.
  const auto is_group_operation = [](const Instruction& each) {
    return runtime_call_of(each) != runtime_call::none;
  };
  if (!has_waits && (has_opaque_calls(tools, *flat.function) || uses_group_memory(*flat.function) ||
                     any_of(instructions(*flat.function), is_group_operation)))
    return compile_fallback(tools, request, true);
  const traversal order = has_waits || (request.has_groups && flat.uses_group_columns())
                              ? traversal::by_groups
                              : traversal::by_rows;
  Function* const entry = compile_as_loops(tools, request, flat, has_waits, order, report);
  return entry != nullptr ? *entry : compile_fallback(tools, request, !has_waits);
}

}  // namespace

Function& compile_kernel(toolkit& tools, const kernel_request& request, const remarks& report) {
  const lent_arrays arrays(tools, request);
  if (arrays.is_empty()) return compile_request(tools, request, report);
  return arrays.build_entry(compile_request(tools, arrays.request(), report));
}

}  // namespace hc::compiler
