find_package(Python3 3.9 QUIET COMPONENTS Interpreter)
if(NOT Python3_FOUND)
  hc_report_skipped("the test of the source layout" "Python 3.9")
  return()
endif()

# The GPU back end is in the library itself, or else in the stand-in.
set(object_list ${CMAKE_CURRENT_BINARY_DIR}/objects.txt)
set(objects "$<TARGET_OBJECTS:hc_runtime_objects>;$<TARGET_OBJECTS:hc>")
if(TARGET hc_stand_in_objects)
  list(APPEND objects "$<TARGET_OBJECTS:hc_stand_in_objects>")
endif()
file(GENERATE OUTPUT ${object_list} CONTENT "$<JOIN:${objects},\n>\n")

add_test(NAME layout COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/layout_test.py)
set_tests_properties(layout PROPERTIES ENVIRONMENT "NM=${CMAKE_NM};OBJECT_LIST=${object_list}")
