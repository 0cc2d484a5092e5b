find_path(HC_RAPIDJSON_INCLUDE_DIR rapidjson/reader.h)
mark_as_advanced(HC_RAPIDJSON_INCLUDE_DIR)
if(NOT HC_RAPIDJSON_INCLUDE_DIR)
  hc_report_skipped("hc-prof" "RapidJSON")
  return()
endif()

set(page_files page.html style.css words.js model.js rows.js paint.js draw.js details.js panels.js tables.js
               navigation.js search.js input.js)
list(TRANSFORM page_files PREPEND page/)
add_custom_command(OUTPUT page_source.cpp DEPENDS embed.cmake ${page_files} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/page_source.cpp -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake)

# It does not link libhc, so it is the same for every back end, and opens traces where no driver is installed.
add_executable(hc-prof
  accelerator_use.cpp
  analysis.cpp
  clocks.cpp
  comparison.cpp
  critical_path.cpp
  files.cpp
  findings.cpp
  json_report.cpp
  launch_findings.cpp
  links.cpp
  load.cpp
  main.cpp
  options.cpp
  page_report.cpp
  process.cpp
  record.cpp
  sites.cpp
  text_report.cpp
  timeline.cpp
  trace_file.cpp
  transfers.cpp
  waits.cpp
  words.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/page_source.cpp
  ${PROJECT_SOURCE_DIR}/runtime/profile/escape.cpp)
target_compile_features(hc-prof PRIVATE cxx_std_20)
target_include_directories(hc-prof PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/runtime)
target_include_directories(hc-prof SYSTEM PRIVATE ${HC_RAPIDJSON_INCLUDE_DIR})
set_property(SOURCE main.cpp PROPERTY COMPILE_DEFINITIONS HC_PROF_VERSION="${PROJECT_VERSION}")
if(HC_INSTALL)
  install(TARGETS hc-prof)
endif()
