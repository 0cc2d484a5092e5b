#include "browser.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

namespace hc::test {

browser::browser() {
  start();
  const json target = call("Target.createTarget", {{"url", "about:blank"}})["targetId"];
  session_ = call("Target.attachToTarget", {{"targetId", target}, {"flatten", true}})["sessionId"];
  for (const char* method : {"Page.enable", "Runtime.enable", "Log.enable", "Network.enable"}) call(method);
}

void browser::open(const std::filesystem::path& page) {
  resize(1280, 900);
  requests_ = 0;
  has_loaded_ = false;
  complaints_.clear();
  call("Page.navigate", {{"url", "file://" + page.string()}});
  while (!has_loaded_) receive();
}

void browser::start() {
  const std::string program = environment("HC_CHROMIUM");
  const std::string profile = "--user-data-dir=" + (home_ / "chromium").string();
  int commands[2] = {};
  int answers[2] = {};
  if (pipe2(commands, O_CLOEXEC) != 0 || pipe2(answers, O_CLOEXEC) != 0) throw std::runtime_error("no pipes");
  std::signal(SIGPIPE, SIG_IGN);
  process_ = fork();
  if (process_ < 0) throw std::runtime_error("cannot fork");
  if (process_ == 0) {
    // The protocol is on 3 and 4, which the pipes themselves may be.
    const int input = fcntl(commands[0], F_DUPFD_CLOEXEC, 5);
    const int output = fcntl(answers[1], F_DUPFD_CLOEXEC, 5);
    dup2(input, 3);
    dup2(output, 4);
    setenv("HOME", home_.c_str(), 1);
    _exit(execl(program.c_str(), program.c_str(), "--headless", "--no-sandbox", "--disable-gpu",
                "--disable-dev-shm-usage", "--no-first-run", "--log-level=3",
                "--disable-background-networking", "--disable-component-update", "--no-proxy-server",
                "--host-resolver-rules=MAP * ~NOTFOUND", "--remote-debugging-pipe", profile.c_str(),
                "about:blank", nullptr));
  }
  close(commands[0]);
  close(answers[1]);
  commands_ = commands[1];
  answers_ = answers[0];
}

/// Chromium ends when its pipe closes.
browser::~browser() {
  close(commands_);
  waitpid(process_, nullptr, 0);
  close(answers_);
  std::error_code still_in_use;
  std::filesystem::remove_all(home_, still_in_use);
}

json browser::receive() {
  while (unread_.find('\0') == std::string::npos) {
    char block[4096];
    const ssize_t size = read(answers_, block, sizeof block);
    if (size <= 0) throw std::runtime_error("Chromium has ended");
    unread_.append(block, static_cast<std::size_t>(size));
  }
  const std::string text = unread_.substr(0, unread_.find('\0'));
  unread_.erase(0, text.size() + 1);
  json message = json::parse(text);

  const std::string method = message.value("method", "");
  if (method == "Page.loadEventFired" && requests_ > 0) has_loaded_ = true;
  if (method == "Page.javascriptDialogOpening" || method == "Inspector.targetCrashed")
    throw std::runtime_error(text);
  if (method == "Runtime.exceptionThrown" || method == "Runtime.consoleAPICalled" ||
      method == "Log.entryAdded" || (method == "Network.requestWillBeSent" && ++requests_ > 1)) {
    complaints_.push_back(text);
  }
  return message;
}

json browser::call(const std::string& method, const json& parameters) {
  json request = {{"id", ++last_id_}, {"method", method}, {"params", parameters}};
  if (!session_.empty()) request["sessionId"] = session_;
  const std::string bytes = request.dump() + '\0';
  if (write(commands_, bytes.data(), bytes.size()) != std::ssize(bytes))
    throw std::runtime_error("Chromium has ended");
  json answer;
  do {
    answer = receive();
  } while (answer.value("id", 0) != last_id_);
  if (answer.contains("error")) throw std::runtime_error(method + ": " + answer.dump());
  return answer["result"];
}

json browser::value_of(const std::string& expression) {
  const std::string later =
      "new Promise((go) => requestAnimationFrame(() => requestAnimationFrame(go))).then(() => (" +
      expression + "))";
  json answer =
      call("Runtime.evaluate", {{"expression", later}, {"awaitPromise", true}, {"returnByValue", true}});
  if (answer.contains("exceptionDetails")) throw std::runtime_error(expression + ": " + answer.dump());
  return answer["result"]["value"];
}

void browser::mouse(const char* type, point at, bool is_down) {
  call("Input.dispatchMouseEvent",
       {{"type", type}, {"x", at.x}, {"y", at.y}, {"button", is_down ? "left" : "none"}, {"clickCount", 1}});
}

void browser::move(point to) { mouse("mouseMoved", to, false); }

void browser::click(point at) { drag(at, at); }

void browser::drag(point from, point to) {
  move(from);
  mouse("mousePressed", from, true);
  mouse("mouseMoved", to, true);
  mouse("mouseReleased", to, true);
}

void browser::wheel(point at, double distance) {
  value_of("window.turned = new Promise((go) => addEventListener('wheel', go, {once: true})), 0");
  call("Input.dispatchMouseEvent",
       {{"type", "mouseWheel"}, {"x", at.x}, {"y", at.y}, {"deltaX", 0}, {"deltaY", distance}});
  value_of("window.turned.then(() => 0)");
}

void browser::press(const std::string& key, bool with_shift) {
  constexpr int shift = 8;
  const std::string text = key.size() == 1 ? key : key == "Enter" ? "\r" : "";
  call("Input.dispatchKeyEvent",
       {{"type", "keyDown"}, {"key", key}, {"text", text}, {"modifiers", with_shift ? shift : 0}});
  call("Input.dispatchKeyEvent", {{"type", "keyUp"}, {"key", key}});
}

void browser::type(const std::string& text) {
  for (const char letter : text) press(std::string(1, letter));
}

void browser::resize(int width, int height) {
  call("Emulation.setDeviceMetricsOverride",
       {{"width", width}, {"height", height}, {"deviceScaleFactor", 1}, {"mobile", false}});
}

}  // namespace hc::test
