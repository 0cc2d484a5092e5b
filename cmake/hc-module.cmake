# hc_add_module(<name> [UNMARKED] [SEPARABLE] <source>...)
#
# Builds the HC_GRID_LAUNCH kernels of the sources into <name>.hcm, which hc::module loads. <name> is a MODULE library
# target, so target_include_directories and the like apply, and $<TARGET_FILE:name> is the file. The keywords are those
# of hc_kernel_sources.
include(${CMAKE_CURRENT_LIST_DIR}/hc-kernel-sources.cmake)

function(hc_add_module name)
  set(sources ${ARGN})
  list(FILTER sources EXCLUDE REGEX "^(UNMARKED|SEPARABLE)$")
  if(NOT sources)
    list(JOIN ARGV " " call)
    message(FATAL_ERROR "hc_add_module(${call}): expected a name, then any keywords, then source files")
  endif()
  if(NOT CMAKE_READELF)
    message(FATAL_ERROR "hc_add_module(${name}) needs readelf (Debian: binutils): install it, or set CMAKE_READELF")
  endif()

  add_library(${name} MODULE)
  hc_kernel_sources(${name} ${ARGN})
  set(exports ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/hc-module.map)
  set(packer ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/hc-pack-module)
  # With no search path in it, the file is the same wherever it is built or installed.
  set_target_properties(${name} PROPERTIES
    PREFIX "" SUFFIX .hcm
    SKIP_BUILD_RPATH ON BUILD_WITH_INSTALL_RPATH OFF INSTALL_RPATH "" INSTALL_RPATH_USE_LINK_PATH OFF
    CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
    LINK_DEPENDS "${exports};${packer}")
  target_compile_options(${name} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:SHELL:-frtti -include hc/detail/kernel/module_prelude.hpp>")
  target_link_options(${name} PRIVATE "LINKER:--version-script=${exports}")
  get_target_property(type hc::hc TYPE)
  if(type STREQUAL "STATIC_LIBRARY")
    # The module uses the runtime of the program that loads it, so it takes only hc's headers.
    get_target_property(libraries ${name} LINK_LIBRARIES)
    list(REMOVE_ITEM libraries hc::hc)
    set_property(TARGET ${name} PROPERTY LINK_LIBRARIES ${libraries})
    target_include_directories(${name} PRIVATE $<TARGET_PROPERTY:hc::hc,INTERFACE_INCLUDE_DIRECTORIES>)
    target_compile_features(${name} PRIVATE cxx_std_20)
  else()
    # Clang leaves the symbols of its sanitizers undefined, so there a missing function shows only at loading.
    target_link_options(${name} PRIVATE "$<$<CXX_COMPILER_ID:GNU>:LINKER:-z,defs>")
  endif()
  add_custom_command(TARGET ${name} POST_BUILD COMMAND bash ${packer} ${CMAKE_READELF} $<TARGET_FILE:${name}> VERBATIM)
endfunction()
