#include "sites.hpp"

#include "process.hpp"
#include "words.hpp"

#include <cxxabi.h>
#include <sys/stat.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <map>
#include <set>
#include <span>
#include <sstream>

namespace hc::prof {
namespace {

/// One of the functions at an address. There are several where calls were inlined.
struct call {
  std::string symbol;
  std::string location;  ///< "path:line", with question marks for what is unknown.
};
using calls_by_frame = std::map<frame, std::vector<call>>;

std::string_view file_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string hexadecimal(std::uint64_t address) {
  std::array<char, 16> digits{};
  return "0x" + std::string(digits.data(),
                            std::to_chars(digits.data(), digits.data() + digits.size(), address, 16).ptr);
}

bool starts_with_any(std::string_view whole, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [&](std::string_view start) { return whole.starts_with(start); });
}

bool is_library_binary(std::string_view path) {
  return starts_with_any(file_name(path),
                         {"libhc.so", "libhc_root.so", "libhc_mpi.so", "libhc_c.so", "libhc_fortran.so",
                          "libstdc++.so", "libc++.so", "libc.so", "libgcc_s.so", "ld-linux"});
}

bool is_library_symbol(std::string_view name) {
  // In a mangled name the outermost namespace comes first, behind the marks of nesting and of qualifiers.
  if (!name.starts_with("_Z")) return name == "_start";
  name.remove_prefix(std::min(name.find_first_not_of("_ZNKVRO"), name.size()));
  return starts_with_any(name, {"2hc", "11concurrency", "St", "Sa", "9__gnu_cxx"});
}

bool is_library_call(const call& one) {
  for (const char* folder : {"/include/hc/", "/kernels/hc/", "/include/compat/", "/include/c++/"}) {
    if (one.location.find(folder) != std::string::npos) return true;
  }
  return is_library_symbol(one.symbol);
}

/// Without its parameters.
std::string function_name(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return symbol;
  char* demangled = abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr);
  std::string name = demangled != nullptr ? demangled : symbol;
  std::free(demangled);
  constexpr std::string_view anonymous = "(anonymous namespace)::";
  for (std::size_t at = 0; (at = name.find(anonymous)) != std::string::npos;)
    name.erase(at, anonymous.size());
  return name.substr(0, name.find('('));
}

/// Empty if neither the line nor the function is known.
std::string place_of(const call& one) {
  const std::string location = one.location.substr(0, one.location.find(" (discriminator"));
  const bool has_line = !location.starts_with("??") && !location.ends_with(":?") && !location.ends_with(":0");
  if (has_line) return std::string(file_name(location));
  return one.symbol == "??" ? "" : function_name(one.symbol) + "()";
}

/// LLVM's comes first, because that of binutils 2.40 misses many of the calls that clang has inlined.
std::optional<std::string> run_any_addr2line(std::vector<std::string> command) {
  std::vector<std::string> programs = {"llvm-addr2line"};
  for (std::uint64_t version = 30; version >= 15; --version)
    programs.push_back(text("llvm-addr2line-", version));
  programs.emplace_back("addr2line");
  for (const std::string& program : programs) {
    command.front() = program;
    if (std::optional<std::string> output = output_of(command)) return output;
  }
  return std::nullopt;
}

/// Returns false if there is no addr2line.
bool look_up(const std::string& binary, std::span<const frame> frames, calls_by_frame& calls) {
  std::vector<std::string> command = {"addr2line", "--addresses", "--functions", "--inlines",
                                      "--exe=" + binary};
  for (const frame& one : frames) command.push_back(hexadecimal(one.address));
  const std::optional<std::string> output = run_any_addr2line(command);
  if (!output) return false;

  std::istringstream lines(*output);
  std::size_t seen = 0;
  for (std::string line, location; std::getline(lines, line);) {
    if (line.starts_with("0x")) {
      ++seen;
    } else if (std::getline(lines, location) && seen >= 1 && seen <= frames.size()) {
      calls[frames[seen - 1]].push_back({line, location});
    }
  }
  return true;
}

bool is_newer_than_run(const struct stat& binary, const timeline& run) {
  return std::ranges::all_of(run.processes, [&](const process& one) {
    return one.wall_origin &&
           binary.st_mtime > static_cast<std::int64_t>(*one.wall_origin / 1'000'000'000) + 1;
  });
}

calls_by_frame look_up_all(timeline& run) {
  std::map<index, std::vector<frame>> by_binary;
  for (const site& one : run.sites) {
    for (const frame& caller : one.frames) by_binary[caller.binary].push_back(caller);
  }
  calls_by_frame calls;
  for (auto& [binary, frames] : by_binary) {
    const std::string& path = run.texts[binary];
    if (is_library_binary(path)) continue;
    struct stat about{};
    if (stat(path.c_str(), &about) != 0 || !S_ISREG(about.st_mode)) {
      run.notes.push_back(text("There is no file ", path, ", so places in it are addresses."));
      continue;
    }
    if (is_newer_than_run(about, run)) {
      run.notes.push_back(text(path, " has changed since the run, so places in it may be wrong."));
    }
    std::ranges::sort(frames);
    frames.erase(std::ranges::unique(frames).begin(), frames.end());
    constexpr std::size_t batch = 2000;  // Fits on a command line.
    for (std::size_t at = 0; at < frames.size(); at += batch) {
      if (look_up(path, std::span(frames).subspan(at, std::min(batch, frames.size() - at)), calls)) continue;
      run.notes.emplace_back("Places are addresses, because addr2line (of binutils) is not on the PATH.");
      return calls;
    }
  }
  return calls;
}

void find_own_place(site& one, const timeline& run, calls_by_frame& calls) {
  for (const frame& caller : one.frames) {
    const std::string& binary = run.texts[caller.binary];
    if (is_library_binary(binary)) continue;
    const std::vector<call>& here = calls[caller];
    const auto own = std::ranges::find_if_not(here, is_library_call);
    std::string place;
    if (own != here.end()) {
      place = place_of(*own);
    } else if (here.size() == 1 && !is_library_symbol(here.front().symbol)) {
      // A function of the program, with a line of a header: addr2line has missed the inlined calls.
      place = place_of({here.front().symbol, "??"});
    } else if (!here.empty()) {
      continue;
    }
    const std::string address = text(file_name(binary), "+", hexadecimal(caller.address));
    one.place = place.empty() ? address : place;
    if (place.ends_with("()")) one.address = address;
    return;
  }
}

/// Without line numbers, all the views of one function would count as one.
void tell_views_apart(timeline& run) {
  const auto is_vague = [&](const view& data) {
    return data.name.empty() && data.site != none && !run.sites[data.site].address.empty();
  };
  std::map<std::string_view, std::set<std::string_view>> addresses;
  for (const view& data : run.views) {
    if (is_vague(data)) addresses[run.sites[data.site].place].insert(run.sites[data.site].address);
  }
  for (view& data : run.views)
    data.shares_its_place = is_vague(data) && addresses[run.sites[data.site].place].size() > 1;
}

}  // namespace

void resolve_sites(timeline& run) {
  calls_by_frame calls = look_up_all(run);
  for (site& one : run.sites) find_own_place(one, run, calls);
  tell_views_apart(run);
}

}  // namespace hc::prof
