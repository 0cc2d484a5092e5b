# hc::compat puts the old headers on the include path. They stay apart from hc's own, as they have such names as amp.h.
add_library(hc_compat INTERFACE)
add_library(hc::compat ALIAS hc_compat)
set_target_properties(hc_compat PROPERTIES EXPORT_NAME compat)
target_link_libraries(hc_compat INTERFACE hc)
target_include_directories(hc_compat INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include/compat> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/hc/compat>)
target_include_directories(hc_compat SYSTEM INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include/compat/libc>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/hc/compat/libc>)

# AMP's short vectors start at zero. hc's have no constructor, so that they can be tile_static on a GPU.
set(hc_gcc_12 "$<AND:$<COMPILE_LANG_AND_ID:CXX,GNU>,$<VERSION_GREATER_EQUAL:$<CXX_COMPILER_VERSION>,12>>")
set(hc_clang_16 "$<AND:$<COMPILE_LANG_AND_ID:CXX,Clang>,$<VERSION_GREATER_EQUAL:$<CXX_COMPILER_VERSION>,16>>")
target_compile_options(hc_compat INTERFACE "$<$<OR:${hc_gcc_12},${hc_clang_16}>:-ftrivial-auto-var-init=zero>")

# HCC's predefined macros and `restrict` must work ahead of any header.
target_compile_options(hc_compat INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:SHELL:-include hc/detail/old_prelude.hpp>")
