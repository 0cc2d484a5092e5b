# What keeps hc's own build short. Parsing the standard headers and GoogleTest is most of the cost of a small file,
# and optimising is most of the cost of a test.
option(HC_PRECOMPILE_HEADERS "Precompile the standard headers for hc's own build" OFF)
mark_as_advanced(HC_PRECOMPILE_HEADERS)

set(hc_standard_headers
  algorithm array atomic bit chrono cmath condition_variable coroutine cstring deque filesystem functional future iterator
  map memory mutex numeric optional ranges shared_mutex span sstream string string_view thread unordered_map variant vector)
list(TRANSFORM hc_standard_headers REPLACE ".+" "<\\0>")

add_custom_target(hc_precompiled_headers)

# hc_compile_alike(<name> TARGETS <target>... [OPTIONS <flag>...] [HEADERS <header>...] [LIBRARIES <target>...])
#
# Gives the targets that exist those flags, and one precompiled header between them. The header is compiled with the
# same flags, and holds HEADERS and then the standard headers.
function(hc_compile_alike name)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" "TARGETS;OPTIONS;HEADERS;LIBRARIES")
  set(header_target hc_headers_for_${name})
  foreach(target ${given_TARGETS})
    if(NOT TARGET ${target})
      continue()
    endif()
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${given_OPTIONS}>")
    if(NOT HC_PRECOMPILE_HEADERS)
      continue()
    endif()
    if(NOT TARGET ${header_target})
      file(CONFIGURE OUTPUT empty.cpp CONTENT "")
      add_library(${header_target} OBJECT ${PROJECT_BINARY_DIR}/empty.cpp)
      target_compile_features(${header_target} PRIVATE cxx_std_20)
      target_compile_options(${header_target} PRIVATE ${given_OPTIONS})
      target_include_directories(${header_target} PRIVATE runtime)
      target_link_libraries(${header_target} PRIVATE ${given_LIBRARIES})
      target_precompile_headers(${header_target} PRIVATE ${given_HEADERS} ${hc_standard_headers})
      add_dependencies(hc_precompiled_headers ${header_target})
    endif()
    target_precompile_headers(${target} REUSE_FROM ${header_target})
  endforeach()
endfunction()

set(hc_hidden -fPIC -fvisibility=hidden -fvisibility-inlines-hidden)
hc_compile_alike(runtime TARGETS hc hc_runtime_objects HEADERS <base/sanitizers.hpp> OPTIONS ${hc_hidden})
hc_compile_alike(bindings TARGETS hc_mpi_objects hc_root hc_c OPTIONS ${hc_hidden})

# The old dialects need their own <strings.h>, so it must not be precompiled for them.
set(hc_examples ${hc_small_examples})
list(REMOVE_ITEM hc_examples amp_matrix_product hc_stream)
hc_compile_alike(programs TARGETS
  ${hc_examples} conjugate_gradient conjugate_gradient_solver detector image_pipeline load_kernels mpi_heat saved_collection
  particles hc-info hc-prof hc_gpu_reasons hc_stand_in_objects hc_stress)

if(NOT TARGET hc_test_support)
  return()
endif()
find_package(GTest QUIET)

# These test kernels and headers as users compile them.
hc_compile_alike(optimised_tests HEADERS <gtest/gtest.h> LIBRARIES GTest::gtest OPTIONS ${hc_test_flags} TARGETS
  hc_tests hc_test_objects)

# The code that these test is in the libraries, or is optimised in the tests above.
hc_compile_alike(plain_tests HEADERS <gtest/gtest.h> LIBRARIES GTest::gtest OPTIONS -O0 ${hc_test_flags} TARGETS
  hc_conjugate_gradient_tests hc_device_tests hc_dlpack_test hc_hard_tests hc_info_tests hc_module_tests hc_mpi_stand_in_tests hc_mpi_tests
  hc_process_tests hc_prof_tests hc_root_tests hc_runtime_tests hc_stand_in_tests hc_test_support)

# HC_CPU_COMPILER cannot read GCC's precompiled header, so the suite's kernel sources get one of their own. It is compiled
# as a kernel source too, which gives it the same flags. The launcher passes the flags that are added here to clang alone.
if(NOT HC_PRECOMPILE_HEADERS OR NOT TARGET hc_tests OR NOT CMAKE_GENERATOR STREQUAL "Ninja")
  return()
endif()
get_target_property(suite_launcher hc_tests CXX_COMPILER_LAUNCHER)
if(NOT suite_launcher MATCHES "hc-compile-cpu;" OR "same" IN_LIST suite_launcher)
  return()
endif()
set(header ${PROJECT_BINARY_DIR}/kernel_test_headers.cpp)
list(JOIN hc_standard_headers "\n#include " includes)
file(CONFIGURE OUTPUT ${header} CONTENT "#include <gtest/gtest.h>\n#include ${includes}\n")
add_library(hc_headers_for_kernel_tests OBJECT)
hc_kernel_sources(hc_headers_for_kernel_tests ${header})
target_link_libraries(hc_headers_for_kernel_tests PRIVATE GTest::gtest)
list(INSERT suite_launcher 2 -include${header})
set_property(TARGET hc_tests PROPERTY CXX_COMPILER_LAUNCHER ${suite_launcher})
get_target_property(header_launcher hc_headers_for_kernel_tests CXX_COMPILER_LAUNCHER)
list(INSERT header_launcher 2 -xc++-header -Xclang -fno-pch-timestamp)
set_property(TARGET hc_headers_for_kernel_tests PROPERTY CXX_COMPILER_LAUNCHER ${header_launcher})
# Clang looks for it beside the header.
add_custom_command(OUTPUT ${header}.pch DEPENDS $<TARGET_OBJECTS:hc_headers_for_kernel_tests> VERBATIM
                   COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_OBJECTS:hc_headers_for_kernel_tests> ${header}.pch)
add_custom_target(hc_kernel_test_headers DEPENDS ${header}.pch)
add_dependencies(hc_tests hc_kernel_test_headers)
