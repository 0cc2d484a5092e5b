add_executable(saxpy)
hc_kernel_sources(saxpy saxpy.cpp)

find_package(PkgConfig QUIET)
if(PkgConfig_FOUND)
  pkg_check_modules(hc_image_formats QUIET IMPORTED_TARGET libpng libturbojpeg libexif)
endif()
if(NOT hc_image_formats_FOUND)
  hc_report_skipped("the image pipeline" "pkg-config, libpng, libturbojpeg or libexif")
  return()
endif()
add_executable(image_pipeline
  image_pipeline/image_file.cpp
  image_pipeline/jpeg.cpp
  image_pipeline/main.cpp
  image_pipeline/png.cpp
  image_pipeline/timeline.cpp)
hc_kernel_sources(image_pipeline image_pipeline/pipeline.cpp)
target_link_libraries(image_pipeline PRIVATE PkgConfig::hc_image_formats)
