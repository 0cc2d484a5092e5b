# Tests each plugin that is built. scripts/stress has a longer round of random kernels.
if(NOT hc_plugin_versions OR NOT TARGET hc_test_support OR NOT HC_GPU STREQUAL "none")
  return()
endif()

# Each version gets another seed, and the first one the widest vectors of this machine.
set(vector_flags -march=native)
foreach(major ${hc_plugin_versions})
  set(bin ${hc_llvm_${major}_bin})
  set(plugin $<TARGET_FILE:hc_plugin_${major}>)
  add_test(NAME compiler.random.${major} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/random_check ${bin}/clang++ ${plugin}
           $<TARGET_FILE_DIR:hc> ${major} 24 ${vector_flags})
  set(vector_flags "")
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    add_test(NAME compiler.phase_rows.${major} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/phase_rows_check ${bin}/clang++ ${plugin})
  endif()
  if(EXISTS ${bin}/FileCheck)
    add_test(NAME compiler.ir.${major} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/ir_check ${bin} ${plugin})
  else()
    hc_report_skipped("the plugin's tests on IR" "llvm-${major}-tools")
  endif()
endforeach()

list(GET hc_plugin_versions 0 major)
set(HC_CPU_COMPILER ${hc_llvm_${major}_bin}/clang++)
add_executable(hc_loops_tests)
hc_kernel_sources(hc_loops_tests loops_test.cpp)
target_link_libraries(hc_loops_tests PRIVATE hc_test_support)
add_test(NAME compiler.loops COMMAND hc_loops_tests --gtest_brief=1)
set_tests_properties(compiler.loops PROPERTIES TIMEOUT 600)

# For the linter. phase_rows_check compiles it itself.
add_library(hc_phase_rows OBJECT EXCLUDE_FROM_ALL phase_rows.cpp)
target_link_libraries(hc_phase_rows PRIVATE hc::hc)

# The plugin instruments kernels for `checked` with and without optimisation.
foreach(level 0 3)
  set(program hc_instrumented_tests_O${level})
  add_executable(${program} not_instrumented.cpp)
  hc_kernel_sources(${program} instrumented_test.cpp)
  target_compile_options(${program} PRIVATE -O${level})
  target_link_libraries(${program} PRIVATE hc_test_support)
  hc_add_test(compiler.instrumented.O${level} ${program} "*" "HC_DEVICE=checked;HC_CHECK_DELAY=0")
endforeach()
