#include "module/image.hpp"

#include "module/descriptor.hpp"
#include "module/signature.hpp"
#include "queue/shutdown.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>

#include <cstdlib>
#include <filesystem>
#include <list>
#include <utility>

namespace hc::detail {
namespace {

thread_local std::vector<kernel_listing>* being_listed = nullptr;

/// A module names no libhc, so the loader looks for hc's symbols in the global scope. They are not there if
/// hc came in with a plug-in.
void make_library_global() {
  Dl_info self = {};
  if (dladdr(reinterpret_cast<void*>(&make_library_global), &self) != 0) {
    dlopen(self.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_GLOBAL);
  }
}

/// The loader takes a path that it has seen before for the same library, whatever the file holds now.
std::string unused_spelling(std::string path) {
  while (void* const other = dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD)) {
    dlclose(other);
    path.insert(path.rfind('/'), "/.");
  }
  return path;
}

[[noreturn]] void refuse_load(const std::string& file, const std::string& path, std::string_view reason) {
  if (reason.starts_with(path + ": ")) reason.remove_prefix(path.size() + 2);
  constexpr std::string_view undefined = "undefined symbol: ";
  if (reason.starts_with(undefined)) {
    const std::string symbol(reason.substr(undefined.size()));
    refuse_build(file, "it uses ", symbol.starts_with("_Z") ? demangled(symbol.c_str()) : symbol,
                 ", which this process lacks");
  }
  if (reason.starts_with("failed to map")) {
    refuse_module(file, "cannot run its copy ", path, " (", reason, "): that place must allow execution");
  }
  refuse_build(file, "the dynamic loader says: ", reason);
}

std::vector<kernel_listing> load_copy(const std::string& file, std::string_view image, const descriptor& copy,
                                      const std::string& place) {
  while (!image.empty()) {
    const ssize_t count = ::write(copy.number(), image.data(), image.size());
    if (count < 0 && errno != EINTR)
      refuse_module(file, "cannot copy it to ", place, ": ", last_system_error());
    if (count > 0) image.remove_prefix(static_cast<std::size_t>(count));
  }
  make_library_global();
  const std::string path = unused_spelling(place);
  std::vector<kernel_listing> listed;
  std::vector<kernel_listing>* const outer = std::exchange(being_listed, &listed);
  const void* const handle = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
  being_listed = outer;
  if (handle == nullptr) refuse_load(file, path, dlerror());
  // Pending launches must end before the module's static objects die, and its GPU code is withdrawn.
  drain_at_exit();
  return listed;
}

/// Removed when it dies, except by a forked child.
struct temporary_file {
  explicit temporary_file(std::string name) : path(std::move(name)) {}
  temporary_file(const temporary_file&) = delete;
  temporary_file& operator=(const temporary_file&) = delete;
  ~temporary_file() {
    if (owner == getpid()) ::unlink(path.c_str());
  }

  std::string path;
  pid_t owner = getpid();
};

std::vector<kernel_listing> load_through_file(const std::string& file, std::string_view image) {
  static std::list<temporary_file> until_exit;
  const char* const chosen = std::getenv("TMPDIR");
  const std::string folder =
      std::filesystem::absolute(chosen != nullptr && *chosen != '\0' ? chosen : "/tmp");
  std::string path = folder + "/hc-module-XXXXXX";
  const descriptor copy(::mkostemp(path.data(), O_CLOEXEC));
  if (!copy.is_open())
    refuse_module(file, "cannot copy it to ", folder, ": ", last_system_error(), "; set TMPDIR");
  std::list<temporary_file> made;
  made.emplace_back(path);
  std::vector<kernel_listing> listed = load_copy(file, image, copy, path);
  until_exit.splice(until_exit.end(), made);
  return listed;
}

}  // namespace

void list_kernel(const kernel_listing& listing) noexcept {
  if (being_listed != nullptr) being_listed->push_back(listing);
}

std::vector<kernel_listing> load_image(const std::string& file, const module_contents& contents) {
  // ROCm reads a kernel's code from the file that is mapped there, which it opens by its name.
  if (values_of(contents.description, "gpu") == std::vector<std::string>{"amd"}) {
    return load_through_file(file, contents.image);
  }
  // By the process's number, because to a debugger /proc/self is the debugger.
  std::error_code error;
  const std::filesystem::path open_files = std::filesystem::canonical("/proc/self/fd", error);
  descriptor copy(::memfd_create("hc-module", MFD_CLOEXEC));
  if (error || !copy.is_open()) return load_through_file(file, contents.image);
  std::vector<kernel_listing> listed =
      load_copy(file, contents.image, copy, open_files / std::to_string(copy.number()));
  copy.keep_open();
  return listed;
}

}  // namespace hc::detail
