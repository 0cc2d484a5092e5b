set(hc_small_examples
  buffer_orders divided_heat heat histogram linked_list matrix_product nested_vectors priced_records saxpy tiled_n_body top_sellers
  transpose tree_reduction)
foreach(example ${hc_small_examples})
  add_executable(${example})
  hc_kernel_sources(${example} ${example}.cpp)
endforeach()
add_subdirectory(conjugate_gradient)
add_subdirectory(detector)
add_subdirectory(module)
add_subdirectory(old_dialects)
add_subdirectory(particles)
add_subdirectory(c)
add_subdirectory(fortran)
if(TARGET hc::mpi)
  add_subdirectory(flow)
  add_subdirectory(mpi)
endif()
set(hc_small_examples ${hc_small_examples} PARENT_SCOPE)

if(TARGET hc::root AND TARGET Eigen3::Eigen)
  add_executable(saved_collection)
  hc_kernel_sources(saved_collection saved_collection.cpp)
  target_link_libraries(saved_collection PRIVATE hc::root Eigen3::Eigen)
elseif(TARGET hc::root)
  hc_report_skipped("the example of ROOT files" "Eigen")
endif()

find_package(PkgConfig QUIET)
if(PkgConfig_FOUND)
  pkg_check_modules(hc_image_formats QUIET IMPORTED_TARGET libpng libturbojpeg libexif)
endif()
if(hc_image_formats_FOUND)
  add_executable(image_pipeline
    image_pipeline/image_file.cpp
    image_pipeline/jpeg.cpp
    image_pipeline/main.cpp
    image_pipeline/png.cpp
    image_pipeline/reference.cpp
    image_pipeline/timeline.cpp)
  hc_kernel_sources(image_pipeline image_pipeline/pipeline.cpp)
  target_link_libraries(image_pipeline PRIVATE PkgConfig::hc_image_formats)
else()
  hc_report_skipped("the image pipeline" "pkg-config, libpng, libturbojpeg or libexif")
endif()

# The target hc_examples builds every program and module of this folder and those in it, and files.txt lists their
# paths. scripts/gpu-check bundles them, so each program must check its own results when it is given no arguments.
add_custom_target(hc_examples)
get_directory_property(folders SUBDIRECTORIES)
set(files "")
foreach(folder ${CMAKE_CURRENT_SOURCE_DIR} ${folders})
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target ${targets})
    get_target_property(type ${target} TYPE)
    if(type MATCHES "^(EXECUTABLE|MODULE_LIBRARY)$")
      add_dependencies(hc_examples ${target})
      string(APPEND files "$<TARGET_FILE:${target}>\n")
    endif()
  endforeach()
endforeach()
get_property(has_configurations GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
if(NOT has_configurations)
  file(GENERATE OUTPUT files.txt CONTENT "${files}")
endif()
