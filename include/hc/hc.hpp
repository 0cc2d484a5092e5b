// Queues, futures, launches and pointers.
#pragma once

#include <hc/accelerator.hpp>
#include <hc/accelerator_view.hpp>
#include <hc/completion_future.hpp>
#include <hc/exception.hpp>
#include <hc/extent.hpp>
#include <hc/future.hpp>
#include <hc/grid_launch.hpp>
#include <hc/grid_launch_parm.hpp>
#include <hc/index.hpp>
#include <hc/label.hpp>
#include <hc/memory.hpp>
#include <hc/parallel_for_each.hpp>
#include <hc/when.hpp>
