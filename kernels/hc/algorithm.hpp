// The parallel algorithms. Each takes a policy and the standard's arguments, is one command on its queue, and
// returns a future of the standard's result. Functions are copied, and run on the accelerator.
#pragma once

#include <hc/algorithm/domain_reduce.hpp>
#include <hc/algorithm/elementwise.hpp>
#include <hc/algorithm/keyed.hpp>
#include <hc/algorithm/permute.hpp>
#include <hc/algorithm/reduce.hpp>
#include <hc/algorithm/scan.hpp>
#include <hc/algorithm/search.hpp>
#include <hc/algorithm/select.hpp>
#include <hc/algorithm/sets.hpp>
#include <hc/algorithm/sort.hpp>
#include <hc/execution.hpp>
#include <hc/hc.hpp>
#include <hc/iterator.hpp>
#include <hc/reducers.hpp>
