// The untyped state of a promise. A null state, and a second future or outcome, throw `std::future_error`.
#pragma once

#include <hc/completion_future.hpp>
#include <hc/detail/abi/erased.hpp>
#include <hc/detail/platform.hpp>

#include <exception>

namespace hc::detail {

class promise_state;

/// `value` has size zero if the future has no value.
HC_API promise_state* make_promise(const erased_type& value);

HC_API completion_future future_of(promise_state* state);

/// Calls `construct(source, storage)`, unless it is null. If that throws, the promise stays unset.
HC_API void set_promised_value(promise_state* state, void (*construct)(void* source, void* storage),
                               void* source);

HC_API void set_promised_failure(promise_state* state, const std::exception_ptr& error);

/// Breaks the promise if it is unset, and gives up the state.
HC_API void drop_promise(promise_state* state) noexcept;

}  // namespace hc::detail
