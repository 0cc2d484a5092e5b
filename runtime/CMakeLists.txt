find_package(Threads REQUIRED)

# Everything but the GPU back end. The tests link it to a stand-in for the HIP library too.
add_library(hc_runtime_objects OBJECT
  backends/checked/checked_device.cpp
  backends/checked/checked_stream.cpp
  backends/checked/execute.cpp
  backends/checked/group_checks.cpp
  backends/checked/race_detection.cpp
  backends/checked/residency.cpp
  compat/amp_rules.cpp
  compat/hcc_members.cpp
  compat/tracker.cpp
  queue/accelerator.cpp
  queue/accelerator_view.cpp
  base/affinity.cpp
  base/block_cache.cpp
  queue/command.cpp
  future/completion_future.cpp
  future/continuation.cpp
  future/failure.cpp
  base/fork.cpp
  future/free_order.cpp
  future/join.cpp
  launch/kernel_name.cpp
  queue/last_thread.cpp
  launch/launch.cpp
  base/listener.cpp
  future/node.cpp
  base/os.cpp
  external/outside_service.cpp
  queue/pending_work.cpp
  queue/placement.cpp
  queue/profile_range.cpp
  launch/query.cpp
  queue/queue.cpp
  queue/registry.cpp
  base/settings.cpp
  queue/shutdown.cpp
  threads/thread_pool.cpp
  future/unobserved.cpp
  future/unwrapping.cpp
  base/user_code.cpp
  future/wait_cycle.cpp
  device/work.cpp
  backends/cpu/cpu_device.cpp
  backends/cpu/cpu_stream.cpp
  backends/cpu/groups.cpp
  backends/cpu/pieces.cpp
  threads/fibers/group_runner.cpp
  threads/fibers/group_scope.cpp
  threads/fibers/mapping.cpp
  threads/fibers/workspace.cpp
  allocation/allocate.cpp
  coherence/array_references.cpp
  coherence/buffer.cpp
  coherence/capture.cpp
  coherence/coherence.cpp
  coherence/column_set.cpp
  coherence/copy_origin.cpp
  allocation/deferred_free.cpp
  coherence/eviction.cpp
  allocation/heap.cpp
  allocation/hints.cpp
  coherence/host_access.cpp
  transfer/transfer_queues.cpp
  external/outside_data.cpp
  external/outside_stream.cpp
  external/outside_work.cpp
  present/environment.cpp
  present/long_vector.cpp
  present/mapping.cpp
  present/scope.cpp
  present/staging.cpp
  present/table.cpp
  present/transaction.cpp
  present/transfer.cpp
  present/walk.cpp
  coherence/region.cpp
  allocation/room.cpp
  coherence/storage.cpp
  coherence/subscript.cpp
  transfer/pointer_commands.cpp
  coherence/view_copy.cpp
  coherence/view_errors.cpp
  coherence/view_uses.cpp
  coherence/views.cpp
  multi_device/divided_launch.cpp
  multi_device/queue_set.cpp
  profile/call_site.cpp
  profile/escape.cpp
  profile/profiler.cpp
  profile/recording.cpp
  profile/summary.cpp
  profile/trace.cpp
  profile/trace_file.cpp
  profile/vendor_ranges.cpp
  launch/routine.cpp
  launch/thread_team.cpp
  soa/association_check.cpp
  soa/checks.cpp
  soa/owned_storage.cpp)
target_include_directories(hc_runtime_objects PUBLIC ${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR}
                           PRIVATE ${PROJECT_SOURCE_DIR}/include/compat)
target_compile_features(hc_runtime_objects PUBLIC cxx_std_20)
target_link_libraries(hc_runtime_objects PUBLIC Threads::Threads Boost::context ${CMAKE_DL_LIBS})
# Each says why ThreadSanitizer must not see it. Optimised, they also use no inline function of a file that it sees.
set_source_files_properties(
  backends/checked/group_checks.cpp backends/checked/race_detection.cpp threads/fibers/group_runner.cpp threads/fibers/group_scope.cpp
  PROPERTIES COMPILE_OPTIONS "-O3;-fno-sanitize=thread;-includebase/sanitizers.hpp" SKIP_PRECOMPILE_HEADERS ON)
set_source_files_properties(base/affinity.cpp PROPERTIES COMPILE_OPTIONS "-O2;-fno-sanitize=all" SKIP_PRECOMPILE_HEADERS ON)

# NVTX is only headers, which do nothing until a profiler attaches.
find_path(HC_NVTX_INCLUDE_DIR nvtx3/nvToolsExt.h HINTS ${CUDAToolkit_INCLUDE_DIRS} ENV CUDA_HOME /usr/local/cuda
          PATH_SUFFIXES include)
mark_as_advanced(HC_NVTX_INCLUDE_DIR)
if(HC_NVTX_INCLUDE_DIR)
  set_source_files_properties(profile/vendor_ranges.cpp PROPERTIES
    COMPILE_DEFINITIONS HC_HAS_NVTX COMPILE_OPTIONS "-idirafter;${HC_NVTX_INCLUDE_DIR}")
endif()

set(hc_hip_sources
  backends/hip/completion.cpp
  backends/hip/device_clock.cpp
  backends/hip/grid_split.cpp
  backends/hip/hip_device.cpp
  backends/hip/hip_stream.cpp
  backends/hip/monitor.cpp
  backends/hip/peer_access.cpp
  backends/hip/prefetcher.cpp
  backends/hip/status.cpp
  backends/hip/kernel_launcher.cpp
  backends/hip/transfers.cpp)
list(TRANSFORM hc_hip_sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
set(hc_hip_sources ${hc_hip_sources} PARENT_SCOPE)

# Always shared, so that a process has one runtime however many of its libraries use hc.
add_library(hc SHARED)
add_library(hc::hc ALIAS hc)
target_include_directories(hc PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(hc PUBLIC cxx_std_20)
target_link_libraries(hc PUBLIC Threads::Threads PRIVATE hc_runtime_objects)
# Its threads are never joined, so dlclose must not unmap it.
target_link_options(hc PRIVATE LINKER:-z,nodelete LINKER:-Bsymbolic-functions LINKER:--exclude-libs,ALL)
# Nor a library that uses it: pending work runs its code, and futures and profiles point into it.
target_link_options(hc INTERFACE
  "$<$<IN_LIST:$<TARGET_PROPERTY:TYPE>,SHARED_LIBRARY$<SEMICOLON>MODULE_LIBRARY>:LINKER:-z,nodelete>")
if(HC_GPU STREQUAL "none")
  target_sources(hc PRIVATE backends/hip/absent.cpp)
else()
  target_sources(hc PRIVATE ${hc_hip_sources})
  target_link_libraries(hc PRIVATE hc_gpu_driver)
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
