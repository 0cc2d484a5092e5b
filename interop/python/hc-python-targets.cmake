# The component python of find_package(hc): the target hc::python, and the Python and nanobind that it needs.
include(${CMAKE_CURRENT_LIST_DIR}/hc-python-library.cmake)
# Its header is installed beside the others, which hc::hc provides.
_hc_add_python(${CMAKE_CURRENT_LIST_DIR}/python "")
if(TARGET hc::python)
  return()
endif()
set(hc_python_FOUND FALSE)
if(hc_FIND_REQUIRED_python)
  set(hc_FOUND FALSE)
  set(hc_NOT_FOUND_MESSAGE "the component 'python' needs ${_hc_python_packages}")
endif()
