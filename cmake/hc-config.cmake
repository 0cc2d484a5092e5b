# find_package(hc) gives the target hc::hc and the function hc_kernel_sources.
cmake_policy(VERSION 3.22)
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/hc-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/hc-kernel-sources.cmake)
