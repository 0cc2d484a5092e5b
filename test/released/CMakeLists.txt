# Builds the examples of a released hc, which are in the folder EXAMPLES, against an installed one.
cmake_minimum_required(VERSION 3.22)
project(released_examples LANGUAGES C CXX)
find_package(hc REQUIRED OPTIONAL_COMPONENTS c fortran mpi root)
if(TARGET hc::fortran)
  enable_language(Fortran)
endif()
find_package(Eigen3 3.4 QUIET NO_MODULE)

# The examples' CMake files call these helpers of hc's own build.
function(hc_fit_warnings_to_fortran)
endfunction()
function(hc_report_skipped part packages)
  message(STATUS "Skipping ${part}, for lack of ${packages}")
endfunction()

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/programs)
add_subdirectory(${EXAMPLES} examples)
