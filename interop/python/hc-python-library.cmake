# _hc_add_python(<folder of the sources> <folder with hc/python.hpp>)
#
# Defines hc::python if its packages are found. Like nanobind, it is compiled by the project that uses it, for that
# project's Python. This is a macro, so that the caller gets Python's variables and nanobind's functions.
macro(_hc_add_python sources headers)
  find_path(HC_DLPACK_INCLUDE_DIR dlpack/dlpack.h DOC "The folder with dlpack/dlpack.h, of DLPack 1")
  set(_hc_dlpack_version "")
  if(EXISTS ${HC_DLPACK_INCLUDE_DIR}/dlpack/dlpack.h)
    file(STRINGS ${HC_DLPACK_INCLUDE_DIR}/dlpack/dlpack.h _hc_dlpack_version REGEX "define DLPACK_MAJOR_VERSION 1$")
  endif()
  if(_hc_dlpack_version AND NOT TARGET Python::Module)
    find_package(Python 3.10 QUIET COMPONENTS Interpreter Development.Module)
  endif()
  if(_hc_dlpack_version AND TARGET Python::Module AND NOT COMMAND nanobind_add_module)
    # pip and conda put its CMake files inside the Python package.
    find_package(nanobind 2.12 QUIET CONFIG HINTS ${Python_SITELIB}/nanobind/cmake ${Python_SITEARCH}/nanobind/cmake)
  endif()
  if(_hc_dlpack_version AND COMMAND nanobind_add_module AND NOT TARGET hc::python)
    file(GLOB _hc_python_sources ${sources}/*.cpp)
    # As an archive, it would come after nanobind's in the link, whose functions it needs.
    add_library(hc_python OBJECT EXCLUDE_FROM_ALL ${_hc_python_sources})
    add_library(hc::python ALIAS hc_python)
    target_include_directories(hc_python PUBLIC ${headers})
    target_include_directories(hc_python SYSTEM PUBLIC ${HC_DLPACK_INCLUDE_DIR} ${NB_DIR}/include ${Python_INCLUDE_DIRS})
    target_link_libraries(hc_python PUBLIC hc::hc)
    set_target_properties(hc_python PROPERTIES
      POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
    # The headers take most of the time.
    if(NOT DEFINED CMAKE_UNITY_BUILD)
      set_target_properties(hc_python PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    endif()
  endif()
endmacro()

set(_hc_python_packages "Python 3.10 with its headers, nanobind 2.12 and the header of DLPack 1")
