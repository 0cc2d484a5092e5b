# The tests drive this part with machines of their own making.
add_library(hc_gpu_reasons OBJECT gpu_reasons.cpp)
target_include_directories(hc_gpu_reasons PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_features(hc_gpu_reasons PUBLIC cxx_std_20)

add_executable(hc-info environment.cpp machine_page.cpp main.cpp module_page.cpp processors.cpp)
# The shared library hides these functions, and the static one would define them twice.
if(NOT HC_BUILD_STATIC)
  target_sources(hc-info PRIVATE ${PROJECT_SOURCE_DIR}/runtime/profile/escape.cpp)
endif()
target_include_directories(hc-info PRIVATE ${PROJECT_SOURCE_DIR}/runtime)
target_compile_definitions(hc-info PRIVATE HC_VERSION_TEXT="${PROJECT_VERSION}")
target_link_libraries(hc-info PRIVATE hc::hc hc_gpu_reasons)

file(RELATIVE_PATH library_from_program ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_property(TARGET hc-info APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${library_from_program}")
if(HC_INSTALL)
  install(TARGETS hc-info)
endif()
