# Warnings and sanitizers for hc's own targets. Neither reaches a consumer.
option(HC_WARNINGS_AS_ERRORS "Fail hc's own build on a warning" OFF)
set(HC_SANITIZE "" CACHE STRING "The value of -fsanitize for hc's own build, such as thread")
mark_as_advanced(HC_WARNINGS_AS_ERRORS HC_SANITIZE)

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wimplicit-fallthrough)
if(HC_WARNINGS_AS_ERRORS)
  add_compile_options(-Werror)
endif()
if(HC_SANITIZE)
  add_compile_options(-fsanitize=${HC_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${HC_SANITIZE})
endif()

option(HC_SHORT_TESTS "Leave the suite and some examples out of a GPU build, and test less under a sanitizer" OFF)
mark_as_advanced(HC_SHORT_TESTS)

# Tests, examples and benchmarks need packages that the library does not, and a plain build works without them.
option(HC_REQUIRE_OPTIONAL "Fail instead of skipping a part whose packages are missing" OFF)
mark_as_advanced(HC_REQUIRE_OPTIONAL)
function(hc_report_skipped part packages)
  if(HC_REQUIRE_OPTIONAL)
    message(FATAL_ERROR "hc: cannot build ${part} without ${packages}")
  endif()
  message(STATUS "hc: skipping ${part}, for lack of ${packages}")
endfunction()
