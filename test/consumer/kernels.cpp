#include <hc/hc.hpp>

#include <cstdio>

// The build passes these, to show that commas, quotes and spaces reach a GPU compiler intact.
#ifndef FACTORS
#define FACTORS 0, 0
#define GREETING ""
#endif

// With HC_DETAIL_HAS_PLUGIN, the program links only if the plugin has really run.
#if defined(EXPECTS_PLUGIN) && !HC_DETAIL_HAS_PLUGIN && !HC_DETAIL_DEVICE_PASS
#error "the compiler plugin was not loaded"
#endif

HC_GRID_LAUNCH(scale, const hc::grid_launch_parm& lp, int* numbers) {
  constexpr int factors[] = {FACTORS};
  numbers[lp.gridIdx[0]] *= factors[0] * factors[1];
}

void greet() { std::printf("%s, GPU code %d, ", GREETING, HC_DETAIL_GPU_CODE); }
