// Queues, futures, launches, pointers and views.
#pragma once

#include <hc/accelerator.hpp>
#include <hc/accelerator_view.hpp>
#include <hc/allocator.hpp>
#include <hc/array.hpp>
#include <hc/array_view.hpp>
#include <hc/buffer.hpp>
#include <hc/completion_future.hpp>
#include <hc/copy.hpp>
#include <hc/exception.hpp>
#include <hc/extent.hpp>
#include <hc/future.hpp>
#include <hc/grid_launch.hpp>
#include <hc/grid_launch_parm.hpp>
#include <hc/index.hpp>
#include <hc/label.hpp>
#include <hc/layout.hpp>
#include <hc/memory.hpp>
#include <hc/memory_hints.hpp>
#include <hc/memory_pool.hpp>
#include <hc/parallel_for_each.hpp>
#include <hc/pointer_holder.hpp>
#include <hc/when.hpp>
