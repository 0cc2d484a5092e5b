# Finds Boost.Context. It is linked statically where that is on offer, so that users of the built library need no Boost.
if(NOT TARGET Boost::context)
  find_package(Boost 1.74 CONFIG QUIET)
  if(Boost_FOUND AND NOT DEFINED Boost_USE_STATIC_LIBS)
    set(Boost_USE_STATIC_LIBS ON)
    find_package(boost_context ${Boost_VERSION} CONFIG QUIET HINTS ${Boost_DIR}/..)
    unset(Boost_USE_STATIC_LIBS)
  endif()
  find_package(Boost 1.74 CONFIG QUIET COMPONENTS context)
endif()
if(NOT TARGET Boost::context)
  message(FATAL_ERROR "hc needs Boost.Context 1.74 or later. On Debian and Ubuntu, install libboost-context-dev.")
endif()

# Older versions do not know that libc++ has removed std::unary_function.
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND Boost_VERSION VERSION_LESS 1.81)
  add_compile_definitions(BOOST_NO_CXX98_FUNCTION_BASE)
endif()
