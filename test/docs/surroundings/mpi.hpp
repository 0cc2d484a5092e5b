#pragma once

#include <hc/mpi.hpp>

HC_DECLARE_GRID_LAUNCH(scale, const hc::grid_launch_parm& lp, const double* by);

extern hc::completion_future summed;
extern double* sum;
