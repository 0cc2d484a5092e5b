set_property(SOURCE compatibility.cpp report.cpp TARGET_DIRECTORY hc_runtime_objects
             PROPERTY COMPILE_DEFINITIONS HC_GPU_NAME="${HC_GPU}")
target_link_libraries(hc_runtime_objects PUBLIC ${CMAKE_DL_LIBS})

include(${PROJECT_SOURCE_DIR}/cmake/hc-module.cmake)
if(HC_INSTALL)
  set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/hc)
  install(FILES ${PROJECT_SOURCE_DIR}/cmake/hc-module.cmake ${PROJECT_SOURCE_DIR}/cmake/hc-module.map
          DESTINATION ${package_folder})
  install(PROGRAMS ${PROJECT_SOURCE_DIR}/cmake/hc-pack-module DESTINATION ${package_folder})
endif()
