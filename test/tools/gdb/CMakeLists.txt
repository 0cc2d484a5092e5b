if(NOT HC_GPU STREQUAL "none" OR HC_SANITIZE)
  return()
endif()
find_program(HC_GDB gdb)
mark_as_advanced(HC_GDB)
find_package(Python3 3.9 QUIET COMPONENTS Interpreter)
if(NOT HC_GDB OR NOT Python3_FOUND OR NOT TARGET hc_stand_in_objects)
  hc_report_skipped("the tests of the pretty-printers" "gdb, Python 3.9 or the rest of the tests")
  return()
endif()

add_executable(hc_gdb_scenes scenes.cpp)
target_link_libraries(hc_gdb_scenes PRIVATE hc::hc hc::compat $<TARGET_NAME_IF_EXISTS:Eigen3::Eigen>)

# The stand-in's GPUs need a runtime of their own.
add_executable(hc_gdb_gpu_scenes gpu_scenes.cpp)
target_link_libraries(hc_gdb_gpu_scenes PRIVATE hc_runtime_objects hc_stand_in_objects)

foreach(program hc_gdb_scenes hc_gdb_gpu_scenes)
  target_compile_options(${program} PRIVATE -O0 -g)
endforeach()

set(gdb ${HC_GDB} -nx -batch)
set(check -x ${CMAKE_CURRENT_SOURCE_DIR}/check_scenes.py)
add_test(NAME gdb.printers
         COMMAND ${gdb} -iex "add-auto-load-safe-path $<TARGET_FILE_DIR:hc>" ${check} $<TARGET_FILE:hc_gdb_scenes>)
add_test(NAME gdb.gpu COMMAND ${gdb} -x ${PROJECT_SOURCE_DIR}/tools/gdb/load.py ${check} $<TARGET_FILE:hc_gdb_gpu_scenes>)
add_test(NAME gdb.census COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/census_test.py)
# With one arena for malloc, the core file is small.
set_tests_properties(gdb.printers gdb.gpu PROPERTIES
  TIMEOUT 120 ENVIRONMENT "HC_DEVICE=cpu;HC_THREADS=2;HC_CHECK_MEMORY=16M;MALLOC_ARENA_MAX=1")
set_tests_properties(gdb.census PROPERTIES ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/tools/gdb)
