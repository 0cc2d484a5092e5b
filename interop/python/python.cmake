# hc::python in hc's own tree. The top folder includes this file, so that the tests and examples see Python's targets.
include(${CMAKE_CURRENT_LIST_DIR}/hc-python-library.cmake)

# It is installed as sources, so that needs none of its packages.
if(HC_INSTALL)
  install(DIRECTORY ${CMAKE_CURRENT_LIST_DIR}/hc TYPE INCLUDE)
  install(DIRECTORY ${CMAKE_CURRENT_LIST_DIR}/ DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/hc/python
          FILES_MATCHING PATTERN "*.?pp" PATTERN hc EXCLUDE)
  install(FILES ${CMAKE_CURRENT_LIST_DIR}/hc-python-library.cmake ${CMAKE_CURRENT_LIST_DIR}/hc-python-targets.cmake
          DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/hc)
endif()

_hc_add_python(${CMAKE_CURRENT_LIST_DIR} ${CMAKE_CURRENT_LIST_DIR})
set(hc_has_dlpack ${_hc_dlpack_version})
if(NOT TARGET hc::python)
  message(STATUS "hc: skipping hc::python, for lack of ${_hc_python_packages}")
elseif(PROJECT_IS_TOP_LEVEL)
  # hc's warnings are not for nanobind's sources.
  nanobind_build_library(nanobind-static AS_SYSINCLUDE)
  target_compile_options(nanobind-static PRIVATE -w -O1)
endif()
