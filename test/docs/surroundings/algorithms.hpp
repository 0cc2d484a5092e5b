#pragma once

#include <hc/algorithm.hpp>
