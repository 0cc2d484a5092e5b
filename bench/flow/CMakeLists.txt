find_package(OpenMP QUIET COMPONENTS CXX)
if(NOT OpenMP_CXX_FOUND)
  hc_report_skipped("the benchmark of the flow solver" "OpenMP")
  return()
endif()

# The example's solver is compiled again, so that it gets the peer's flags.
set(example ${PROJECT_SOURCE_DIR}/examples/flow)
add_executable(hc_bench_flow)
hc_kernel_sources(hc_bench_flow step.cpp ${example}/solver.cpp)
target_include_directories(hc_bench_flow PRIVATE .. ${example})
target_compile_options(hc_bench_flow PRIVATE -march=native -fno-math-errno)
target_link_libraries(hc_bench_flow PRIVATE benchmark::benchmark_main hc::mpi OpenMP::OpenMP_CXX)
