// Headless Chromium, driven through its DevTools protocol on a pair of pipes. Its input events are real ones.
#pragma once

#include "fixture.hpp"

#include <sys/types.h>

#include <vector>

namespace hc::test {

struct point {
  double x = 0;
  double y = 0;
};

class browser {
 public:
  browser();
  browser(const browser&) = delete;
  browser& operator=(const browser&) = delete;
  ~browser();

  /// Returns when the page has loaded, in a window of 1280 by 900. Forgets the earlier complaints.
  void open(const std::filesystem::path& page);

  json call(const std::string& method, const json& parameters = json::object());

  /// Evaluates once the page has drawn what is pending.
  json value_of(const std::string& expression);
  std::string text_of(const std::string& id) {
    return value_of("document.getElementById('" + id + "').textContent");
  }

  void move(point to);
  void click(point at);
  void drag(point from, point to);
  void wheel(point at, double distance);
  void press(const std::string& key, bool with_shift = false);
  void type(const std::string& text);
  void resize(int width, int height);

  /// Exceptions, console messages, dialogs, and requests for anything but the page.
  const std::vector<std::string>& complaints() const { return complaints_; }

 private:
  void start();
  void mouse(const char* type, point at, bool is_down);
  json receive();

  const std::filesystem::path home_ = make_temporary_folder();  ///< For Chromium's own files.
  pid_t process_ = 0;
  int commands_ = -1;
  int answers_ = -1;
  int last_id_ = 0;
  int requests_ = 0;
  bool has_loaded_ = false;
  std::string session_;
  std::string unread_;
  std::vector<std::string> complaints_;
};

}  // namespace hc::test
