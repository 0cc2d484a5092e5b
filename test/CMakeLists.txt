find_package(GTest QUIET)
find_package(nlohmann_json QUIET)
if(NOT GTest_FOUND OR NOT nlohmann_json_FOUND)
  hc_report_skipped("the tests" "GoogleTest or nlohmann-json")
  return()
endif()

# One suite serves every accelerator: it runs on the default one, which HC_DEVICE picks.
set(kernel_sources
  algorithm/combine_test.cpp
  algorithm/domain_test.cpp
  algorithm/edge_test.cpp
  algorithm/keyed_test.cpp
  algorithm/modify_test.cpp
  algorithm/policy_test.cpp
  algorithm/section_test.cpp
  graph/graph_model_test.cpp
  graph/graph_test.cpp
  queue/dependency_test.cpp
  launch/grid_launch_test.cpp
  launch/huge_grid_test.cpp
  launch/launch_bounds_test.cpp
  launch/parallel_for_each_test.cpp
  launch/scatter_and_scratch_test.cpp
  present/article_test.cpp
  present/shape_test.cpp
  group/atomic_test.cpp
  group/collective_test.cpp
  group/tiled_test.cpp
  math/complex_test.cpp
  math/math_test.cpp
  math/random_test.cpp
  language/features_test.cpp
  coherence/layouts_model_test.cpp
  coherence/view_test.cpp
  multi_device/any_accelerator_test.cpp
  soa/collection_test.cpp
  soa/filled_test.cpp
  soa/pipeline_test.cpp
  support/gate.cpp
  support/kernels.cpp
  support/views.cpp)

# Every program of tests starts here.
add_library(hc_test_support OBJECT support/main.cpp support/test.cpp)
target_include_directories(hc_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include
                           ${PROJECT_SOURCE_DIR}/kernels)
target_compile_features(hc_test_support PUBLIC cxx_std_20)
target_link_libraries(hc_test_support PUBLIC GTest::gtest)
# Before version 20, libc++ hides std::jthread, which only the tests use.
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  set(hc_test_flags -D_LIBCPP_ENABLE_EXPERIMENTAL)
  set(hc_test_flags ${hc_test_flags} PARENT_SCOPE)
  target_compile_options(hc_test_support PUBLIC ${hc_test_flags})
endif()

# The rest of the suite needs no GPU compiler. These files test code that is compiled into the user's program.
add_library(hc_test_objects OBJECT
  algorithm/cpu_only_test.cpp
  algorithm/many_threads_test.cpp
  launch/aliasing_test.cpp
  launch/cpu_only_file.cpp
  launch/fiber_query_test.cpp
  backends/checked/checked_test.cpp
  backends/checked/host_checks_test.cpp
  backends/cpu/cpu_test.cpp
  group/fiber_test.cpp
  math/standard_complex.cpp
  coherence/coherence_model_test.cpp
  coherence/coherence_test.cpp
  soa/layout_test.cpp)
target_link_libraries(hc_test_objects PUBLIC hc_test_support)

# These test the library.
add_library(hc_runtime_tests OBJECT
  algorithm/awkward_types_test.cpp
  future/continuation_test.cpp
  future/failure_test.cpp
  future/promise_test.cpp
  base/floating_point_mode_test.cpp
  queue/process_test.cpp
  queue/queue_test.cpp
  queue/times_test.cpp
  present/present_model_test.cpp
  present/present_test.cpp
  coherence/buffer_test.cpp
  allocation/lifetime_test.cpp
  allocation/memory_test.cpp
  allocation/pointer_test.cpp
  allocation/thread_cache_test.cpp
  graph/failure_test.cpp
  graph/observation_test.cpp
  launch/host_task_test.cpp
  profile/profile_test.cpp
  profile/records_test.cpp
  threads/many_workers_test.cpp)
target_link_libraries(hc_runtime_tests PUBLIC hc_test_support nlohmann_json::nlohmann_json)

if(TARGET hc_hwloc)
  target_sources(hc_runtime_tests PRIVATE threads/numa_nodes_test.cpp)
endif()

find_path(HC_MDSPAN_INCLUDE_DIR experimental/mdspan PATH_SUFFIXES include)
if(HC_MDSPAN_INCLUDE_DIR)
  target_sources(hc_runtime_tests PRIVATE coherence/mdspan_test.cpp)
  target_include_directories(hc_runtime_tests SYSTEM PRIVATE ${HC_MDSPAN_INCLUDE_DIR})
else()
  hc_report_skipped("the mdspan tests" "conda-forge's mdspan")
endif()

# In a library of its own, so that the others' flags do not depend on where DLPack is.
if(hc_has_dlpack)
  add_library(hc_dlpack_test OBJECT coherence/dlpack_test.cpp)
  target_include_directories(hc_dlpack_test SYSTEM PRIVATE ${HC_DLPACK_INCLUDE_DIR})
  target_link_libraries(hc_dlpack_test PRIVATE hc_test_support)
  target_sources(hc_runtime_tests INTERFACE $<TARGET_OBJECTS:hc_dlpack_test>)
endif()

if(TARGET Eigen3::Eigen)
  list(APPEND kernel_sources soa/eigen_test.cpp)
  target_link_libraries(hc_test_objects INTERFACE Eigen3::Eigen)
else()
  hc_report_skipped("the tests of matrix columns" "Eigen")
endif()

function(hc_add_test name program filter environment)
  add_test(NAME ${name} COMMAND ${program} --gtest_filter=${filter} --gtest_brief=1 ${ARGN})
  set_tests_properties(${name} PROPERTIES TIMEOUT 1200 SKIP_RETURN_CODE 77 FAIL_REGULAR_EXPRESSION "hc: warning" ENVIRONMENT
    "${environment};ASAN_OPTIONS=allocator_may_return_null=1;TSAN_OPTIONS=allocator_may_return_null=1:atexit_sleep_ms=0")
endfunction()

# Billions of items are for optimised code on real cores.
set(huge "huge_grid.*")
set(internal "hip.*:stand_in.*:grid_split.*:gpu_group.*:pieces.*:group_divider.*:shuffle.*:settings.*:cgroup.*:boxes.*:plan.*:radix_sort.*:loop_*:slot_tree.*:piece_share.*:worker_layout.*:numa_memory.*:topology.*")

if(NOT HC_SANITIZE)
  add_executable(hc_tests)
  target_link_libraries(hc_tests PRIVATE hc_test_objects hc_runtime_tests hc_test_support)
  hc_kernel_sources(hc_tests ${kernel_sources})
  set(suite hc_tests)
  hc_add_test(cpu hc_tests "-${huge}" HC_DEVICE=cpu)
  foreach(threads 1 2 192)
    hc_add_test(cpu.threads.${threads} hc_tests "-${huge}" "HC_DEVICE=cpu;HC_THREADS=${threads}")
  endforeach()
  # scripts/test leaves out the long tests, and scripts/check-all runs them. On CI's two cores, `cpu` has two threads.
  set_tests_properties(cpu.threads.2 cpu.threads.192 PROPERTIES LABELS long)
  hc_add_test(cpu.two_nodes hc_tests "-${huge}" "HC_DEVICE=cpu;HC_THREADS=16;HWLOC_SYNTHETIC=pack:2 numa:1 core:4 pu:2")
  hc_add_test(cpu.huge_grids hc_tests ${huge} HC_DEVICE=cpu)
else()
  # The stand-in's program holds the CPU back ends too, which saves a second slow build.
  set(suite hc_stand_in_tests)
endif()

if(HC_GPU STREQUAL "none" AND NOT HC_SANITIZE)
  add_subdirectory(codegen)
  add_subdirectory(process)
  add_subdirectory(profile)
  add_test(NAME soa.misuse COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/soa/misuse_check ${CMAKE_CXX_COMPILER})
  add_test(NAME compat.refusals COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/compat/refusals_check host ${CMAKE_CXX_COMPILER})
endif()

# A user's program with ThreadSanitizer, on a library that has it and on one that does not.
if(HC_GPU STREQUAL "none" AND HC_SANITIZE MATCHES "^(thread)?$")
  add_executable(hc_races group/races.cpp)
  target_link_libraries(hc_races PRIVATE hc::hc)
  target_compile_options(hc_races PRIVATE -fsanitize=thread -O1 -g)
  target_link_options(hc_races PRIVATE -fsanitize=thread)
  add_test(NAME races COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/group/races_check $<TARGET_FILE:hc_races>)
endif()

hc_add_test(cpu.threads.16 ${suite} "-${huge}:${internal}" "HC_DEVICE=cpu;HC_THREADS=16")
# An odd number of threads, which is less than that of the nodes.
hc_add_test(cpu.eight_nodes ${suite} "-${huge}:${internal}"
            "HC_DEVICE=cpu;HC_THREADS=7;HWLOC_SYNTHETIC=pack:2 numa:4 core:3 pu:1")
hc_add_test(checked ${suite} "-${huge}:${internal}" HC_DEVICE=checked)

if(HC_GPU STREQUAL "none")
  add_subdirectory(compat)
  add_subdirectory(backends/hip)
  add_subdirectory(stress)
  # GCC calls the hooks that the test defines, and a sanitizer would have its own.
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND NOT HC_SANITIZE)
    include(threads/counting.cmake)
  endif()
  hc_add_test(stand_in hc_stand_in_tests "-${huge}" HC_DEVICE=hip:0)
  hc_add_test(stand_in.second_gpu hc_stand_in_tests "-${huge}:${internal}" HC_DEVICE=hip:1)
else()
  hc_add_test(gpu hc_tests "*" HC_DEVICE=hip:0 --skip-without-gpu)

  add_library(hc_pointer_holder_misuse OBJECT EXCLUDE_FROM_ALL)
  hc_kernel_sources(hc_pointer_holder_misuse coherence/pointer_holder_misuse.cpp)
  add_test(NAME gpu_code.refuses_pointer_holder
           COMMAND ${CMAKE_COMMAND} --build ${CMAKE_BINARY_DIR} --target hc_pointer_holder_misuse)
  set_tests_properties(gpu_code.refuses_pointer_holder PROPERTIES PASS_REGULAR_EXPRESSION "error[^\n]*__host__ function"
                       RESOURCE_LOCK build_folder)

  # The launcher, without any other that it wraps.
  get_target_property(gpu_compiler hc_tests CXX_COMPILER_LAUNCHER)
  string(REGEX REPLACE ";[0-9]+(;.*)?$" "" gpu_compiler "${gpu_compiler}")
  if(HC_GPU STREQUAL "amd")
    add_test(NAME gpu_code.refuses_array_references
             COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/compat/refusals_check gpu ${gpu_compiler} 0 ${CMAKE_CXX_COMPILER}
                     -DHC_DETAIL_COMPILE_FOR=gfx90a)
  endif()
endif()

# The short suite keeps the tests of what the runtime's threads share. Those of templates take long to compile and run.
if(HC_SHORT_TESTS AND HC_SANITIZE AND HC_GPU STREQUAL "none")
  # The last pattern matches the HIP back end's own tests, which are listed without a folder.
  set(left_out "(coherence|language|math|multi_device|present|soa)/" "group/(atomic|collective)_test"
               "algorithm/(awkward_types|combine|domain|edge|keyed|modify|policy|section)_test" "^[^/]+$")
  list(JOIN left_out "|" left_out)
  foreach(target hc_test_objects hc_runtime_tests hc_stand_in_tests)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources EXCLUDE REGEX "${left_out}")
    set_property(TARGET ${target} PROPERTY SOURCES ${sources})
  endforeach()
endif()

if(NOT HC_SANITIZE)
  add_subdirectory(language)
endif()
if(NOT HC_GPU STREQUAL "none")
  add_subdirectory(gpu_code)
endif()

foreach(example ${hc_small_examples})
  add_test(NAME example.${example} COMMAND ${example})
  add_test(NAME example.${example}.checked COMMAND ${example})
  set_tests_properties(example.${example}.checked PROPERTIES ENVIRONMENT HC_DEVICE=checked
                       FAIL_REGULAR_EXPRESSION "hc: warning")
endforeach()
include(examples/conjugate_gradient.cmake)
if(TARGET detector)
  foreach(device cpu checked)
    add_test(NAME example.detector.${device}
             COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/examples/detector_check $<TARGET_FILE:detector> ${HC_SANITIZE})
    set_tests_properties(example.detector.${device} PROPERTIES ENVIRONMENT HC_DEVICE=${device})
  endforeach()
endif()
if(TARGET particles)
  foreach(device cpu checked)
    add_test(NAME example.particles.${device}
             COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/examples/particles_check $<TARGET_FILE:particles>)
    set_tests_properties(example.particles.${device} PROPERTIES ENVIRONMENT HC_DEVICE=${device})
  endforeach()
endif()
if(TARGET image_pipeline)
  add_test(NAME example.image_pipeline
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/examples/image_pipeline_check $<TARGET_FILE:image_pipeline>)
endif()
