// This file is built without sanitizers, because part of it runs before they have started.
#include "base/affinity.hpp"

#include <dlfcn.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <filesystem>
#include <string>
#include <vector>

namespace hc::detail {
namespace {

constinit core_mask at_load;

/// A pointer in data is relocated before any resolver runs. An entry of the PLT may not be.
constinit const volatile auto system_call = &syscall;

void do_nothing() {}

/// With `OMP_PROC_BIND`, a constructor of GCC's OpenMP library pins the main thread, and may run before ours.
/// The loader calls the resolver of an indirect function before any library's constructors.
extern "C" auto hc_read_affinity_at_load() -> void (*)() {
  system_call(SYS_sched_getaffinity, 0, sizeof at_load.sets, at_load.sets);
  return &do_nothing;
}

/// A child may bind itself, as the workers of a process pool do, so there its own mask counts.
__attribute__((constructor)) void forget_in_forked_child() {
  pthread_atfork(nullptr, nullptr, [] { at_load = {}; });
}

void add_masks_of_threads(core_mask& cores) {
  std::error_code error;
  for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task", error)) {
    core_mask own;
    sched_getaffinity(std::stoi(thread.path().filename()), sizeof own.sets, own.sets);
    CPU_OR_S(sizeof cores.sets, cores.sets, cores.sets, own.sets);
  }
}

/// Only GCC's library is asked. LLVM's pins nothing until it has started its threads, and asking starts it.
void add_openmp_places(core_mask& cores) {
  void* const library = dlopen("libgomp.so.1", RTLD_LAZY | RTLD_NOLOAD);
  if (library == nullptr) return;
  const auto places = reinterpret_cast<int (*)()>(dlsym(library, "omp_get_num_places"));
  const auto size_of = reinterpret_cast<int (*)(int)>(dlsym(library, "omp_get_place_num_procs"));
  const auto list = reinterpret_cast<void (*)(int, int*)>(dlsym(library, "omp_get_place_proc_ids"));
  for (int place = 0; places != nullptr && place < places(); ++place) {
    std::vector<int> members(static_cast<std::size_t>(size_of(place)));
    list(place, members.data());
    for (const int core : members) CPU_SET_S(core, sizeof cores.sets, cores.sets);
  }
  dlclose(library);
}

}  // namespace

void require_affinity_at_load() __attribute__((ifunc("hc_read_affinity_at_load")));

const core_mask& cores_of_job() {
  static const core_mask cores = [] {
    // Without this call, the linker would drop the resolver.
    require_affinity_at_load();
    core_mask all = at_load;
    // A library that `dlopen` loads, as in Python, may come too late to see the whole mask.
    add_masks_of_threads(all);
    add_openmp_places(all);
    return all;
  }();
  return cores;
}

}  // namespace hc::detail
