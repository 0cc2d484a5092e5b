// An extension whose functions let the tests in Python see what the bindings do.
#include <hc/parallel_for_each.hpp>
#include <hc/promise.hpp>
#include <hc/python.hpp>

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>

#include <stdexcept>

namespace {

namespace nb = nanobind;
using nb::literals::operator""_a;
using numbers = hc::array_view<int, 1, hc::layout::strided>;
using const_numbers = hc::array_view<const int, 1, hc::layout::strided>;

/// `to += from`
hc::completion_future add_after(const hc::completion_future& after, const hc::accelerator_view& queue,
                                const_numbers from, numbers to) {
  return after.then(queue, to.extent, [=] HC_FN(int i) { to[i] += from[i]; });
}

hc::accelerator_view usual_queue() { return hc::accelerator().get_default_view(); }

/// It can end only while the calling thread does not hold the GIL.
hc::completion_future work_that_needs_gil() {
  return hc::completion_future().then([] { const nb::gil_scoped_acquire held; });
}

template <class T>
std::pair<std::size_t, hc::array_view<const T>> size_and_same(hc::array_view<const T> elements) {
  return {sizeof(T), elements};
}

struct gate {
  hc::promise<int> opened;
  hc::future<int> future = opened.get_future();
};

struct keeper {
  numbers kept;
};

void bind_arrays(nb::module_& probes) {
  const auto add = [](const_numbers from, numbers to) { add_after({}, usual_queue(), from, to); };
  hc::python::def(probes, "add", add, "source"_a, "target"_a);
  hc::python::def(probes, "add_unnamed", add);
  probes.def("add_plain", add, "source"_a, "target"_a);
  hc::python::def(probes, "add_after", add_after, "after"_a.none(), "queue"_a, "source"_a, "target"_a);
  hc::python::def(probes, "add_twice",
                  [](const_numbers from, numbers middle, const_numbers same, numbers to) {
                    add_after({}, usual_queue(), from, middle);
                    add_after({}, hc::accelerator().create_view(), same, to);
                  });
  hc::python::def(
      probes, "same", [](hc::array_view<int, 2, hc::layout::strided> view) { return view; }, "view"_a);
  hc::python::def(probes, "same_rows", [](hc::array_view<const int, 2> view) { return view; }, "view"_a);
  hc::python::def(
      probes, "same_columns",
      [](hc::array_view<const int, 2, hc::layout::column_major> view) { return view; }, "view"_a);
  hc::python::def(
      probes, "size_if_any", [](std::optional<numbers> view) { return view ? view->extent[0] : -1; },
      "view"_a = nb::none());
  hc::python::def(probes, "array_on", [](const hc::accelerator_view& queue, const_numbers values) {
    return hc::array<int>(values, queue);
  });
  probes.def("overloaded", size_and_same<bool>);
  probes.def("overloaded", size_and_same<std::uint8_t>);
  probes.def("overloaded", size_and_same<hc::half>);
  probes.def("overloaded", size_and_same<std::int64_t>);
  probes.def("overloaded", size_and_same<hc::complex<double>>);
  probes.def("bytes_to_device", [] { return hc::accelerator().transfers().bytes_to_device; });
  probes.def("bind_twice", [](nb::module_ scope) {
    for (int time = 0; time < 2; ++time) hc::python::def(scope, "twice", [] {});
  });

  nb::class_<keeper> keepers(probes, "Keeper");
  keepers.def(nb::init<numbers>());
  hc::python::def(
      keepers, "add_to", [](const keeper& self, numbers to) { add_after({}, usual_queue(), self.kept, to); },
      "target"_a);
}

void bind_waits(nb::module_& probes) {
  nb::class_<gate>(probes, "Gate")
      .def(nb::init<>())
      .def_prop_ro("future", [](const gate& self) { return self.future; })
      .def("open", [](gate& self, int value) { self.opened.set_value(value); }, "value"_a = 0);
  probes.def("work_that_needs_gil", work_that_needs_gil);
  probes.def("get_with_gil", [] { work_that_needs_gil().get(); });
  probes.def("double_behind_gil",
             [](numbers view) { add_after(work_that_needs_gil(), usual_queue(), view, view); });
  probes.def("double_later_behind_gil", [](const hc::accelerator_view& queue, numbers view) {
    return add_after(work_that_needs_gil(), queue, view, view);
  });
  probes.def("unbound_value", [] { return hc::completion_future().then([] { return hc::index<1>(7); }); });
  probes.def("twice",
             [](const hc::future<int>& number) { return number.then([](int value) { return 2 * value; }); });
  probes.def(
      "call_after",
      [](const hc::completion_future& after, nb::callable function) {
        return after.then([held = function.release()] {
          const nb::gil_scoped_acquire acquired;
          nb::steal(held)();
        });
      },
      "after"_a.none(), "function"_a);
  probes.def("drop_after", [](const hc::completion_future& after, numbers view) { after.then([view] {}); });
  probes.def("wait_for_host_work", [] { hc::accelerator("host").get_default_view().wait(); });
  probes.def("fail_later", [](const hc::accelerator_view& queue) {
    return queue.host_task([] { throw std::invalid_argument("diverged"); });
  });
  hc::python::def(probes, "fail_writing", [](numbers view) {
    usual_queue().host_task([view] { throw std::invalid_argument("diverged"); });
  });
  probes.def("run_out_of_memory", [] { throw hc::out_of_memory("no room"); });
}

}  // namespace

NB_MODULE(probes, probes) {
  hc::python::init(probes);
  bind_arrays(probes);
  bind_waits(probes);
}
