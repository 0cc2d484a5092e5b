# The suite and the tests of internals, on the real HIP back end over a stand-in for the HIP library.
list(TRANSFORM kernel_sources PREPEND ../)
list(APPEND kernel_sources routine_test.cpp)
add_executable(hc_stand_in_tests
  $<TARGET_OBJECTS:hc_test_objects>
  ${kernel_sources}
  ${hc_hip_sources}
  ../core/settings_test.cpp
  ../cpu/pieces_test.cpp
  grid_split_test.cpp
  hip_test.cpp
  stand_in/control.cpp
  stand_in/driver.cpp
  stand_in/memory.cpp
  stand_in/streams.cpp)
target_include_directories(hc_stand_in_tests PRIVATE stand_in)
target_link_libraries(hc_stand_in_tests PRIVATE hc_test_objects hc_runtime_objects)
set_source_files_properties(${kernel_sources} PROPERTIES
  COMPILE_OPTIONS "-include;${CMAKE_CURRENT_SOURCE_DIR}/stand_in/kernel_prelude.hpp")
