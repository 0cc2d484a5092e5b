// What a call of the example extension adds to the same launch from C++. The program embeds Python, so that
// both sides run in one process.
#include "compare.hpp"
#include "kernels.hpp"

#include <Python.h>

#include <stdexcept>
#include <string>

namespace {

constexpr int calls_in_a_loop = 1000;

void run_python(const std::string& statements) {
  if (PyRun_SimpleString(statements.c_str()) != 0)
    throw std::runtime_error("Python failed on: " + statements);
}

/// It names the interpreter that the extension was built for, because that decides where NumPy is found.
void start_python() {
  PyConfig config;
  PyConfig_InitPythonConfig(&config);
  PyConfig_SetBytesString(&config, &config.program_name, HC_PYTHON_PROGRAM);
  Py_InitializeFromConfig(&config);
  PyConfig_Clear(&config);
  run_python("import sys; sys.path.append('" HC_EXTENSION_FOLDER "'); import filters, numpy as np");
  run_python("def loop(x, y):\n  for _ in range(" + std::to_string(calls_in_a_loop) +
             "): filters.saxpy(2.0, x, y)");
}

/// The peer keeps its views, and Python's side makes new ones in each call.
void saxpy_from_python(benchmark::State& state) {
  if (Py_IsInitialized() == 0) start_python();
  const int n = static_cast<int>(state.range(0));
  run_python("x, y = np.zeros((2, " + std::to_string(n) + "), np.float32)");
  std::vector<float> both(2 * static_cast<std::size_t>(n));
  const hc::array_view<const float> x(n, both.data());
  const hc::array_view<float> y(n, both.data() + n);
  bench::compare(
      state, {.calls = 4, .limit = 0, .operations = calls_in_a_loop, .extra_limit_us = 3},
      [] { run_python("loop(x, y)"); },
      [&] {
        for (int call = 0; call < calls_in_a_loop; ++call) {
          filters::saxpy(2, x, y);
          y.synchronize();
        }
      });
}

BENCHMARK(saxpy_from_python)->Arg(1)->Arg(1 << 16)->Apply(bench::in_rounds);

}  // namespace
