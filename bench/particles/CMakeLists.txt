find_package(OpenMP QUIET COMPONENTS CXX)
if(NOT OpenMP_CXX_FOUND)
  hc_report_skipped("the benchmark of particles" "OpenMP")
  return()
endif()

# The example's sources are compiled again, so that they get the peer's flags.
set(example ${PROJECT_SOURCE_DIR}/examples/particles)
add_executable(hc_bench_particles ${example}/plain.cpp)
hc_kernel_sources(hc_bench_particles scatter.cpp scratch.cpp step.cpp ${example}/simulation.cpp)
target_include_directories(hc_bench_particles PRIVATE .. ${example})
target_compile_options(hc_bench_particles PRIVATE -march=native)
target_link_libraries(hc_bench_particles PRIVATE benchmark::benchmark_main OpenMP::OpenMP_CXX)
