#include "timeline.hpp"

#include "words.hpp"

namespace hc::prof {

std::string timeline::process_label(index at) const {
  const process& one = processes[at];
  return one.rank ? text("rank ", *one.rank) : text("process ", one.pid);
}

std::string timeline::name_and_place(const event& work) const {
  return at_place(texts[work.name], place_of(work.site));
}

std::string timeline::view_label(index at) const {
  const view& data = views[at];
  if (!data.name.empty()) return data.name;
  if (data.shares_its_place)
    return text("view made at ", place_of(data.site), " (", sites[data.site].address, ")");
  if (const std::string place = place_of(data.site); !place.empty()) return "view made at " + place;
  return text("view ", data.number, processes.size() > 1 ? " of " + process_label(data.process) : "");
}

}  // namespace hc::prof
