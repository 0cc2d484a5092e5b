# The target `reference`: Doxygen's pages in <build>/reference/html, which are installed with the library.
find_package(Doxygen 1.9.4 QUIET)
find_package(Python3 3.9 QUIET COMPONENTS Interpreter)
if(NOT DOXYGEN_FOUND OR NOT Python3_FOUND)
  hc_report_skipped("the reference" "Doxygen 1.9.4 or Python 3.9")
  return()
endif()

# Each version of Doxygen has warnings of its own, which must not stop a user's build.
set(hc_reference_strictness NO)
if(HC_WARNINGS_AS_ERRORS)
  set(hc_reference_strictness FAIL_ON_WARNINGS)
endif()
set(hc_reference ${PROJECT_BINARY_DIR}/reference)
configure_file(docs/reference/Doxyfile.in ${hc_reference}/Doxyfile @ONLY)

file(GLOB_RECURSE hc_reference_inputs docs/reference/* include/* kernels/*.hpp interop/*.h interop/*.hpp)
add_custom_command(OUTPUT ${hc_reference}/complete
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${hc_reference}/html
  COMMAND Doxygen::doxygen ${hc_reference}/Doxyfile
  COMMAND ${CMAKE_COMMAND} -E touch ${hc_reference}/complete
  DEPENDS ${hc_reference}/Doxyfile ${hc_reference_inputs}
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMENT "Writing ${hc_reference}/html"
  VERBATIM)
if(HC_INSTALL)
  add_custom_target(reference ALL DEPENDS ${hc_reference}/complete)
  # It is optional, so that an install still works after a build of the library's target alone.
  install(DIRECTORY ${hc_reference}/html/ DESTINATION ${CMAKE_INSTALL_DOCDIR}/reference OPTIONAL)
else()
  add_custom_target(reference DEPENDS ${hc_reference}/complete)
endif()
