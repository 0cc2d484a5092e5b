// Must not compile for a GPU.
#include <hc/hc.hpp>

HC_GRID_LAUNCH(dereference, const hc::grid_launch_parm& /*lp*/, hc::pointer_holder<int> holder) {
  *holder = 1;
}
