if(NOT TARGET hc-prof OR NOT COMMAND hc_add_test OR NOT HC_GPU STREQUAL "none" OR HC_SANITIZE)
  return()
endif()

add_executable(hc_prof_sample)
hc_kernel_sources(hc_prof_sample sample.cpp)
target_compile_options(hc_prof_sample PRIVATE -O1 -g1)

# The program that the kept trace came from is only compiled.
add_library(hc_prof_kept_program OBJECT kept/version_1.cpp)
target_link_libraries(hc_prof_kept_program PRIVATE hc::hc)
target_compile_options(hc_prof_kept_program PRIVATE -O0)

add_executable(hc_prof_tests analysis_test.cpp browser.cpp fixture.cpp page_test.cpp program_test.cpp reading_test.cpp)
target_compile_features(hc_prof_tests PRIVATE cxx_std_20)
find_package(GTest QUIET)
find_package(nlohmann_json QUIET)
target_link_libraries(hc_prof_tests PRIVATE GTest::gtest_main nlohmann_json::nlohmann_json util)
add_dependencies(hc_prof_tests hc-prof hc_prof_sample)

set(programs "HC_PROF=$<TARGET_FILE:hc-prof>;HC_PROF_SAMPLE=$<TARGET_FILE:hc_prof_sample>")
hc_add_test(prof hc_prof_tests "-page.*"
            "${programs};HC_DEVICE=checked;HC_KEPT_TRACE=${CMAKE_CURRENT_SOURCE_DIR}/kept/version_1.json")
find_program(HC_CHROMIUM NAMES chromium chromium-browser google-chrome)
mark_as_advanced(HC_CHROMIUM)
if(HC_CHROMIUM)
  hc_add_test(prof.page hc_prof_tests "page.*" "${programs};HC_CHROMIUM=${HC_CHROMIUM}")
else()
  hc_report_skipped("the tests of hc-prof's page" "Chromium")
endif()
