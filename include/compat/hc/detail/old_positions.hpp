// HCC's functions that give the position of the calling item.
#pragma once

#include <hc/detail/running_item.hpp>

#define HC_DETAIL_POSITION(name, kind)                                                            \
  HC_DETAIL_INLINE_FN inline int name(unsigned dimension, hc::detail::running_item<> item = {}) { \
    return item.coordinate(hc::detail::item_coordinate::kind, dimension);                         \
  }

/// @{ In the extent, in the tile, or of the tile. Dimension 0 is the fastest, which is the last of an
/// `index`.
HC_DETAIL_POSITION(amp_get_global_id, global)
HC_DETAIL_POSITION(amp_get_local_id, local)
HC_DETAIL_POSITION(hc_get_workitem_absolute_id, global)
HC_DETAIL_POSITION(hc_get_workitem_id, local)
HC_DETAIL_POSITION(hc_get_group_id, group)
/// @}
#undef HC_DETAIL_POSITION
