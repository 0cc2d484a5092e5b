// A Python extension whose functions take the arrays of NumPy, PyTorch or CuPy. See use_filters.py.
#include "kernels.hpp"

#include <hc/python.hpp>

NB_MODULE(filters, extension) {
  using nanobind::literals::operator""_a;
  hc::python::init(extension);
  hc::python::def(extension, "saxpy", filters::saxpy, "a"_a, "x"_a, "y"_a);
  hc::python::def(extension, "blur", filters::blur, "queue"_a, "source"_a, "target"_a);
  hc::python::def(extension, "threshold", filters::threshold, "source"_a, "level"_a);
}
