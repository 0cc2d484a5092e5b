# Checks that read what the GPU compilers make of kernels. They need no GPU.

# hc_check_gpu_code(<name> <target whose GPU compiler to use> [suffix for the test's name])
function(hc_check_gpu_code name target)
  # The launcher, without any other that it wraps.
  get_target_property(launcher ${target} CXX_COMPILER_LAUNCHER)
  string(REGEX REPLACE ";[0-9]+(;.*)?$" "" launcher "${launcher}")
  add_test(NAME gpu_code.${name}${ARGN} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${name}_check ${launcher} 0 ${CMAKE_CXX_COMPILER})
endfunction()

foreach(name atomic_scopes host_code launch_bounds)
  hc_check_gpu_code(${name} hc_tests)
  if(TARGET hc_exceptions_clang)
    hc_check_gpu_code(${name} hc_exceptions_clang .clang)
  endif()
endforeach()
if(hc_hip_version VERSION_GREATER_EQUAL 7)
  hc_check_gpu_code(atomics_beside_hip hc_tests)
endif()

find_program(HC_CLANGD NAMES clangd-22 clangd-19)
mark_as_advanced(HC_CLANGD)
if(HC_CLANGD AND CMAKE_EXPORT_COMPILE_COMMANDS)
  # One source for the GPU compiler, and one with a header that GCC has precompiled.
  foreach(source test/support/kernels.cpp runtime/backends/hip/status.cpp)
    get_filename_component(name ${source} NAME_WE)
    add_test(NAME clangd.${name} COMMAND ${HC_CLANGD} --compile-commands-dir=${PROJECT_BINARY_DIR} --clang-tidy=false
                                         --check=${PROJECT_SOURCE_DIR}/${source} --check-lines=1)
  endforeach()
else()
  hc_report_skipped("the test of compile_commands.json" "clangd 19")
endif()
