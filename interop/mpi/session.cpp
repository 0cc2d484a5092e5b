#include "session.hpp"

#include "base/affinity.hpp"
#include "base/text.hpp"
#include "calls.hpp"
#include "module/report.hpp"
#include "queue/placement.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <string_view>

namespace hc::detail::mpi {
namespace {

constexpr const char* start_up = "start of hc::mpi";

constinit pid_t own_process = 0;
constinit bool has_initialised_mpi = false;

/// By name, since the library that is loaded may know more than the one that hc was built with.
bool mpi_takes_gpu_memory() {
  constexpr std::string_view gpu = HC_MPI_GPU;
  if (gpu == "none") return false;
  void* const query =
      dlsym(RTLD_DEFAULT, gpu == "amd" ? "MPIX_Query_rocm_support" : "MPIX_Query_cuda_support");
  return query != nullptr && reinterpret_cast<int (*)()>(query)() != 0;
}

void initialise() {
  if (is_finalised()) throw runtime_exception(text(start_up, ": MPI has been finalised"));
  int is_initialised = 0;
  int level = MPI_THREAD_SINGLE;
  MPI_Initialized(&is_initialised);
  if (is_initialised == 0) {
    check(MPI_Init_thread(nullptr, nullptr, MPI_THREAD_MULTIPLE, &level), start_up);
    has_initialised_mpi = true;
  }
  MPI_Query_thread(&level);
  if (level == MPI_THREAD_MULTIPLE) return;
  const char* const name = level == MPI_THREAD_SINGLE     ? "SINGLE"
                           : level == MPI_THREAD_FUNNELED ? "FUNNELED"
                                                          : "SERIALIZED";
  throw unsupported_feature(
      text(start_up, ": MPI's thread level is MPI_THREAD_", name, ", and hc needs MPI_THREAD_MULTIPLE",
           has_initialised_mpi ? "" : ": ask MPI_Init_thread for it, or leave the start to hc"));
}

placement find_place() {
  placement place = {};
  MPI_Comm machine = MPI_COMM_NULL;
  check(MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine), start_up);
  MPI_Comm_rank(machine, &place.position);
  MPI_Comm_size(machine, &place.processes);

  const core_mask& own = cores_of_job();
  std::vector<core_mask> all(static_cast<std::size_t>(place.processes));
  check(MPI_Allgather(&own, sizeof own, MPI_BYTE, all.data(), sizeof own, MPI_BYTE, machine), start_up);
  MPI_Comm_free(&machine);
  place.cores = own.count();
  const auto is_rival = [&](const core_mask& other) { return own.shared_with(other) != 0; };
  place.rivals = std::max(1, static_cast<int>(std::ranges::count_if(all, is_rival)));
  return place;
}

/// `MPI_Finalize` calls it first of all, whoever calls that.
int on_finalize(MPI_Comm /*self*/, int /*key*/, void* driver, void* /*extra*/) {
  static_cast<engine*>(driver)->close();
  return MPI_SUCCESS;
}

/// False in a forked child, and where the exit would wait for itself.
bool can_leave() { return getpid() == own_process && outside_service::can_settle(); }

/// A rank that fails does not finalise: it would wait for the others, where now the launcher ends them.
void on_process_exit(int status, void* driver) {
  if (!can_leave()) return;
  static_cast<engine*>(driver)->leave();
  if (status == 0 && has_initialised_mpi && !is_finalised()) MPI_Finalize();
}

/// The runtime waits for all pending work when the main thread's locals die. Being younger, this dies first.
struct early_leave {
  explicit early_leave(engine& leaving) : driver(leaving) {}
  early_leave(const early_leave&) = delete;
  early_leave& operator=(const early_leave&) = delete;
  ~early_leave() {
    if (can_leave()) driver.leave();
  }

  engine& driver;
};

void leave_at_end(engine& driver) {
  int key = MPI_KEYVAL_INVALID;
  check(MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_finalize, &key, nullptr), start_up);
  check(MPI_Comm_set_attr(MPI_COMM_SELF, key, &driver), start_up);
  own_process = getpid();
  on_exit(on_process_exit, &driver);
  if (gettid() == own_process) thread_local const early_leave on_main_thread(driver);
}

session start_session() {
  // Not the process's settings yet: the number of threads depends on its place among the ranks.
  const std::optional<bool> is_aware =
      report::settings_from([](const char* name) { return std::getenv(name); }).mpi_gpu_aware;
  initialise();
  engine& driver = *new engine(take_place(find_place()));
  leave_at_end(driver);
  return {driver, is_aware ? *is_aware : mpi_takes_gpu_memory()};
}

}  // namespace

const session& current_session() {
  static const session current = start_session();
  return current;
}

}  // namespace hc::detail::mpi
