# Compiles kernels and headers as users do, with GCC and with clang. scripts/stress runs a longer round.
find_program(HC_SECOND_COMPILER NAMES clang++-22 clang++-19)
find_package(Python3 3.10 QUIET)
find_path(HC_X11_INCLUDE_DIR X11/Xlib.h)
mark_as_advanced(HC_SECOND_COMPILER HC_X11_INCLUDE_DIR)
if(NOT Python3_FOUND OR NOT HC_X11_INCLUDE_DIR)
  hc_report_skipped("the tests of generated code" "Python 3.10 or the headers of X11")
  return()
endif()

set(compilers ${CMAKE_CXX_COMPILER})
if(HC_SECOND_COMPILER)
  list(APPEND compilers ${HC_SECOND_COMPILER})
else()
  hc_report_skipped("the tests of clang's code" "clang 19")
endif()
list(REMOVE_DUPLICATES compilers)

foreach(compiler ${compilers})
  get_filename_component(name ${compiler} NAME)
  add_test(NAME codegen.differential.${name}
           COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/differential.py $<TARGET_FILE_DIR:hc> 1 16 ${compiler})
  add_test(NAME launch.misuse.${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/../launch/misuse_check ${compiler})
  add_test(NAME codegen.builds.${name}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/builds_check ${CMAKE_COMMAND} $<TARGET_FILE:hc> ${compiler})
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64" AND NOT name MATCHES clang AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    add_test(NAME codegen.vectorised.${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/vector_check ${compiler})
  endif()
endforeach()

# For the linter. The tests above compile these themselves.
add_library(hc_codegen_sources OBJECT EXCLUDE_FROM_ALL large_kernels.cpp promises.cpp strict_user.cpp vectorised.cpp)
target_link_libraries(hc_codegen_sources PRIVATE hc::hc)
