execute_process(COMMAND ${Python_EXECUTABLE} -c "import numpy" RESULT_VARIABLE lacks_numpy OUTPUT_QUIET ERROR_QUIET)
if(lacks_numpy OR NOT TARGET filters)
  hc_report_skipped("the tests of hc::python" "NumPy or the examples")
  return()
endif()

# The plugin does nothing to unoptimised code.
set(HC_CPU_COMPILER none)
nanobind_add_module(probes NOMINSIZE NOSTRIP)
hc_kernel_sources(probes probes.cpp)
target_compile_options(probes PRIVATE -O0)
target_link_libraries(probes PRIVATE hc::python)

function(hc_add_python_test name device)
  add_test(NAME ${name} COMMAND ${ARGN} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES TIMEOUT 120 FAIL_REGULAR_EXPRESSION "hc: |nanobind: leaked" ENVIRONMENT
    "HC_DEVICE=${device};PYTHONDONTWRITEBYTECODE=1;PYTHONPATH=$<TARGET_FILE_DIR:probes>:$<TARGET_FILE_DIR:filters>")
endfunction()

foreach(device cpu checked)
  hc_add_python_test(python.${device} ${device} ${Python_EXECUTABLE} -m unittest array_test future_test)
  hc_add_python_test(example.python.${device} ${device} ${Python_EXECUTABLE} ${PROJECT_SOURCE_DIR}/examples/python/use_filters.py)
endforeach()
hc_add_python_test(python.process checked ${Python_EXECUTABLE} -m unittest process_test)
