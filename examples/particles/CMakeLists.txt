# Builds inside hc's tree, and as a project of its own with an installed hc.
if(NOT TARGET hc::hc)
  cmake_minimum_required(VERSION 3.22)
  project(particles LANGUAGES CXX)
  find_package(hc REQUIRED)
endif()

add_executable(particles main.cpp options.cpp plain.cpp)
hc_kernel_sources(particles simulation.cpp)
