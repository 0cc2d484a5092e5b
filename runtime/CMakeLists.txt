find_package(Threads REQUIRED)

# Everything but the GPU back end. The tests link it to a stand-in for the HIP library too.
file(GLOB_RECURSE hc_runtime_sources CONFIGURE_DEPENDS *.cpp)
list(FILTER hc_runtime_sources EXCLUDE REGEX "/backends/hip/[^/]+$|/threads/topology_hwloc[^/]+$")
add_library(hc_runtime_objects OBJECT ${hc_runtime_sources})
target_include_directories(hc_runtime_objects PUBLIC ${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR}
                           PRIVATE ${PROJECT_SOURCE_DIR}/include/compat)
target_compile_features(hc_runtime_objects PUBLIC cxx_std_20)
target_link_libraries(hc_runtime_objects PUBLIC Threads::Threads Boost::context ${CMAKE_DL_LIBS})
if(TARGET hc_hwloc)
  target_sources(hc_runtime_objects PRIVATE threads/topology_hwloc.cpp)
  target_link_libraries(hc_runtime_objects PRIVATE hc_hwloc)
else()
  target_sources(hc_runtime_objects PRIVATE threads/topology_hwloc_absent.cpp)
endif()
# Each says why ThreadSanitizer must not see it. Optimised, they also use no inline function of a file that it sees.
set_source_files_properties(
  backends/checked/group_checks.cpp backends/checked/race_detection.cpp threads/fibers/group_runner.cpp threads/fibers/group_scope.cpp
  threads/fibers/running_item.cpp
  PROPERTIES COMPILE_OPTIONS "-O3;-fno-sanitize=thread;-includebase/sanitizers.hpp" SKIP_PRECOMPILE_HEADERS ON)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  # Link-time optimisation would not see the symbols of its assembly code.
  set_source_files_properties(threads/fibers/fiber_switch.cpp
    PROPERTIES COMPILE_OPTIONS "-fcf-protection=none;-fno-lto" SKIP_PRECOMPILE_HEADERS ON)
endif()
set_source_files_properties(base/affinity.cpp PROPERTIES COMPILE_OPTIONS "-O2;-fno-sanitize=all" SKIP_PRECOMPILE_HEADERS ON)
# It takes the offsets of private members.
set_source_files_properties(debugger/layout_table.cpp
  PROPERTIES COMPILE_OPTIONS "-fno-access-control;-Wno-invalid-offsetof" SKIP_PRECOMPILE_HEADERS ON)

# NVTX is only headers, which do nothing until a profiler attaches.
find_path(HC_NVTX_INCLUDE_DIR nvtx3/nvToolsExt.h HINTS ${CUDAToolkit_INCLUDE_DIRS} ENV CUDA_HOME /usr/local/cuda
          PATH_SUFFIXES include)
mark_as_advanced(HC_NVTX_INCLUDE_DIR)
if(HC_NVTX_INCLUDE_DIR)
  set_source_files_properties(profile/vendor_ranges.cpp PROPERTIES
    COMPILE_DEFINITIONS HC_HAS_NVTX COMPILE_OPTIONS "-idirafter;${HC_NVTX_INCLUDE_DIR}")
endif()

file(GLOB hc_hip_sources CONFIGURE_DEPENDS backends/hip/*.cpp)
list(FILTER hc_hip_sources EXCLUDE REGEX "/absent.cpp$")
set(hc_hip_sources ${hc_hip_sources} PARENT_SCOPE)

# Shared whatever BUILD_SHARED_LIBS says, so that a process has one runtime however many of its libraries use hc.
if(HC_BUILD_STATIC)
  add_library(hc STATIC)
else()
  add_library(hc SHARED)
  # Its threads are never joined, so dlclose must not unmap it.
  target_link_options(hc PRIVATE LINKER:-z,nodelete LINKER:-Bsymbolic-functions LINKER:--exclude-libs,ALL)
endif()
add_library(hc::hc ALIAS hc)
target_include_directories(hc PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(hc PUBLIC cxx_std_20)
target_link_libraries(hc PUBLIC Threads::Threads PRIVATE $<BUILD_INTERFACE:hc_runtime_objects>)
# dlclose must not unmap a library that uses hc: pending work runs its code, and futures and profiles point into it.
target_link_options(hc INTERFACE
  "$<$<IN_LIST:$<TARGET_PROPERTY:TYPE>,SHARED_LIBRARY$<SEMICOLON>MODULE_LIBRARY>:LINKER:-z,nodelete>")
if(HC_GPU STREQUAL "none")
  target_sources(hc PRIVATE backends/hip/absent.cpp)
else()
  target_sources(hc PRIVATE ${hc_hip_sources})
  target_link_libraries(hc PRIVATE $<BUILD_INTERFACE:hc_gpu_driver>)
endif()

set_target_properties(hc PROPERTIES
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  INSTALL_RPATH_USE_LINK_PATH ON
  HC_GPU "${HC_GPU}"
  HC_GPU_ARCHITECTURES "${hc_architectures}"
  HC_GPU_COMPILER_HINT "${hc_gpu_compiler_hint}"
  HC_GPU_LIBRARY "${hc_gpu_library}"
  EXPORT_PROPERTIES "HC_GPU;HC_GPU_ARCHITECTURES;HC_GPU_COMPILER_HINT;HC_GPU_LIBRARY")
foreach(target hc hc_runtime_objects)
  set_target_properties(${target} PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  target_compile_options(${target} PRIVATE -ftls-model=initial-exec -fno-semantic-interposition)
  # The precompiled header starts with this one, and GCC uses it only if no other is forced first.
  if(NOT HC_PRECOMPILE_HEADERS OR NOT PROJECT_IS_TOP_LEVEL)
    target_compile_options(${target} PRIVATE "SHELL:-include base/sanitizers.hpp")
  endif()
endforeach()

# This belongs to the folder that defines the target.
if(HC_BUILD_STATIC)
  include(${PROJECT_SOURCE_DIR}/cmake/static.cmake)
endif()
