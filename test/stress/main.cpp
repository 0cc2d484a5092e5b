#include "stress.hpp"

#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string_view>

namespace {

std::string& command_line() {
  static std::string& words = *new std::string;
  return words;
}

std::optional<std::uint64_t> number_in(std::string_view digits) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
  return error == std::errc() && end == digits.end() ? std::optional(number) : std::nullopt;
}

}  // namespace

/// A long run starts so many threads that the system reuses their IDs. LeakSanitizer then takes a running
/// thread for an earlier one that has ended, and misses the C library's list of that thread's destructors.
// NOLINTNEXTLINE(*-reserved-identifier,readability-identifier-naming): the sanitizer names it.
extern "C" __attribute__((visibility("default"))) const char* __lsan_default_suppressions() {
  return "leak:__cxa_thread_atexit_impl";
}

void stress::fail(const std::string& message) {
  std::fprintf(stderr, "FAILED:%s: %s\n", command_line().c_str(), message.c_str());
  std::_Exit(1);
}

int main(int argc, char** argv) try {
  const std::vector<std::string_view> words(argv, argv + argc);
  for (const std::string_view word : words) (command_line() += ' ') += word;
  const auto seed = argc == 4 ? number_in(words[2]) : std::nullopt;
  const auto count = argc == 4 ? number_in(words[3]) : std::nullopt;
  if (!seed || !count || (words[1] != "crowd" && words[1] != "faults")) {
    std::fputs("Usage: hc_stress crowd SEED COMMANDS\n       hc_stress faults SEED SAMPLES\n", stderr);
    return 2;
  }
  (words[1] == "crowd" ? stress::run_crowd : stress::run_fault_sweep)(*seed, *count);
} catch (const std::exception& error) {
  stress::fail(error.what());
}
