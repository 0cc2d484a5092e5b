include(CMakePackageConfigHelpers)
set(hc_cmake_dir ${CMAKE_INSTALL_LIBDIR}/cmake/hc)

install(TARGETS hc hc_compat EXPORT hc-targets)
install(DIRECTORY include/hc kernels/hc TYPE INCLUDE)
install(DIRECTORY include/compat DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/hc)
install(EXPORT hc-targets NAMESPACE hc:: DESTINATION ${hc_cmake_dir})
if(TARGET hc_root)
  install(TARGETS hc_root EXPORT hc-root-targets)
  install(DIRECTORY interop/root/hc TYPE INCLUDE)
  install(EXPORT hc-root-targets NAMESPACE hc:: DESTINATION ${hc_cmake_dir})
endif()
write_basic_package_version_file(hc-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/hc-config.cmake cmake/hc-clang15-prelude.hpp cmake/hc-kernel-sources.cmake
              cmake/hc-find-host-code.awk cmake/hc-response-files.sh cmake/hc-toolchain.cmake cmake/hc-unmarked-prelude.hpp
              cmake/hc-cpu-compiler.cmake cmake/hc-plugin.cmake cmake/hc-plugin-flags.sh
              ${PROJECT_BINARY_DIR}/hc-config-version.cmake
        DESTINATION ${hc_cmake_dir})
install(PROGRAMS cmake/hc-compile cmake/hc-compile-cpu cmake/hc-link cmake/hc-nvcc-host DESTINATION ${hc_cmake_dir})
include(cmake/pkg-config.cmake)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_CONTACT "The hc maintainers")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # The tools, the launchers and the pretty-printers run these, and only its own clang can load a plugin.
  list(TRANSFORM hc_plugin_versions PREPEND clang- OUTPUT_VARIABLE hc_clangs)
  string(JOIN ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS binutils ${hc_clangs})
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, gdb, pkgconf")
  if(HC_BUILD_STATIC)
    # dpkg-shlibdeps cannot see what a static library needs.
    set(CPACK_DEBIAN_PACKAGE_DEPENDS libboost-context-dev)
    if(TARGET hc_hwloc)
      string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libhwloc-dev")
    endif()
    if(hc_static_dependencies MATCHES "libhwy")
      string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libhwy-dev")
    endif()
  endif()
  set(CPACK_SOURCE_IGNORE_FILES "/\\\\.git/" "${PROJECT_SOURCE_DIR}/build/")
  include(CPack)
endif()
