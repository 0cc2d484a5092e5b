# How a process starts and ends, against the shared library. These tests replace operator new and pthread_create.
find_package(OpenMP QUIET COMPONENTS CXX)
if(NOT OpenMP_CXX_FOUND)
  hc_report_skipped("the tests of processes" "OpenMP")
  return()
endif()
# They need the OpenMP of the project's compiler.
set(HC_CPU_COMPILER none)
add_executable(hc_process_tests)
hc_kernel_sources(hc_process_tests affinity_test.cpp ending_test.cpp shortage_test.cpp ../support/gate.cpp)
target_link_libraries(hc_process_tests PRIVATE hc_test_support ${OpenMP_CXX_LIBRARIES} ${CMAKE_DL_LIBS})
hc_add_test(process hc_process_tests "*" HC_DEVICE=cpu)

add_executable(hc_main_thread_ends main_thread_ends.cpp)
target_link_libraries(hc_main_thread_ends PRIVATE hc::hc)
add_test(NAME process.ends_with_its_last_thread COMMAND hc_main_thread_ends)
add_test(NAME process.takes_signals_after_its_main_thread COMMAND hc_main_thread_ends stays)
set_tests_properties(process.ends_with_its_last_thread PROPERTIES TIMEOUT 60 PASS_REGULAR_EXPRESSION "^finished\n$")
set_tests_properties(process.takes_signals_after_its_main_thread PROPERTIES TIMEOUT 60 PASS_REGULAR_EXPRESSION "^terminated\n$")
