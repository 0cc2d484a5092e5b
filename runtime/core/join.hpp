// The nodes behind when_all and when_any.
#pragma once

#include "core/node.hpp"

#include <vector>

namespace hc::detail {

/// Listens to one unfinished input at a time.
class all_node final : public node, private listener {
 public:
  static completion_future create(std::vector<completion_future> inputs);

  /// Appends the inputs, unless they have all ended and been dropped. True if one of those had failed.
  bool append_inputs(std::vector<ref<node>>& out);

 private:
  explicit all_node(std::vector<completion_future> inputs);

  void notified() noexcept override;
  ref<node> advance() override;
  void finish() noexcept;

  std::vector<completion_future> inputs_;
  std::size_t finished_inputs_ = 0;  ///< A prefix of the inputs. Guarded by `input_lock_`.
};

}  // namespace hc::detail
