# Builds inside hc's tree, and as a project of its own with an installed hc.
if(NOT TARGET hc::hc)
  cmake_minimum_required(VERSION 3.22)
  project(filters LANGUAGES CXX)
  find_package(hc REQUIRED COMPONENTS python)
endif()

nanobind_add_module(filters NOMINSIZE module.cpp)
hc_kernel_sources(filters kernels.cpp)
target_link_libraries(filters PRIVATE hc::python)
