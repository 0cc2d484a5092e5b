// The file of a trace, which is valid JSON at every moment.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace hc::detail::profile {

/// Text goes into a mapped window of the file, so it outlives any crash with no system call and no signal
/// handler. Blanks and the closing text follow it. A pipe, a device or the process's own output is written
/// through a buffer instead.
class trace_file {
 public:
  /// `%p` in the path stands for the process id, which is also added to a path that another process is
  /// tracing to. A path with `%p` never replaces a file. Throws if the file cannot be created.
  trace_file(std::string_view path, std::string_view closing);
  trace_file(const trace_file&) = delete;
  trace_file& operator=(const trace_file&) = delete;
  ~trace_file();

  /// Adds all of the text or, once a write has failed, none.
  void append(std::string_view text);

  /// Returns a line for the user if a write failed, else nothing.
  std::string close();

 private:
  bool open();
  bool move_window(std::size_t room);
  void unmap() noexcept;
  bool write_all(std::string_view text);

  std::string path_;
  const std::string closing_;
  int file_ = -1;
  int error_ = 0;
  bool is_mapped_ = false;
  std::size_t used_ = 0;  ///< This and the next two are offsets in the file.
  std::size_t window_begin_ = 0;
  std::size_t window_end_ = 0;
  char* window_ = nullptr;
  std::string
      buffer_;  ///< What is still to be written or, if the file is mapped, blanks and the closing text.
};

}  // namespace hc::detail::profile
