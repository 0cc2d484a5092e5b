find_package(benchmark QUIET)
if(NOT benchmark_FOUND)
  hc_report_skipped("the benchmarks" "Google Benchmark")
  return()
endif()

if(NOT HC_GPU STREQUAL "none")
  add_executable(hc_bench_gpu)
  hc_kernel_sources(hc_bench_gpu gpu.cpp gpu_algorithms.cpp gpu_graphs.cpp gpu_groups.cpp gpu_soa.cpp endurance.cpp)
  # The peer calls the driver through the back end's own mapping of HIP to CUDA.
  target_include_directories(hc_bench_gpu PRIVATE ${PROJECT_SOURCE_DIR}/runtime)
  target_link_libraries(hc_bench_gpu PRIVATE hc_gpu_driver benchmark::benchmark_main)
endif()

# Otherwise a short loop that happens to straddle a cache line, on either side, decides the ratio.
add_compile_options(-falign-loops=64)

if(NOT HC_GPU STREQUAL "none")
  add_subdirectory(scaling)
  return()
endif()

add_subdirectory(barriers)

# A program of its own, because the old headers change every launch in a process.
add_executable(hc_bench_compat)
hc_kernel_sources(hc_bench_compat compat.cpp)
target_compile_options(hc_bench_compat PRIVATE -march=native)
target_link_libraries(hc_bench_compat PRIVATE hc::compat benchmark::benchmark_main)

if(TARGET filters)
  add_subdirectory(python)
endif()

# The others compare hc with a peer under one compiler, which is the project's.
if(NOT HC_CPU_COMPILER STREQUAL "none")
  set(HC_CPU_COMPILER "")
endif()

# A program of its own, because it turns the delays of `checked` off.
add_executable(hc_bench_deep_copy)
hc_kernel_sources(hc_bench_deep_copy deep_copy.cpp)
target_link_libraries(hc_bench_deep_copy PRIVATE benchmark::benchmark)

# So is this, which also limits the memory of `checked`.
add_executable(hc_bench_growth)
hc_kernel_sources(hc_bench_growth growth.cpp)
target_link_libraries(hc_bench_growth PRIVATE benchmark::benchmark)

# And this, which forks before it uses hc.
add_executable(hc_bench_tracing)
hc_kernel_sources(hc_bench_tracing tracing.cpp)
target_link_libraries(hc_bench_tracing PRIVATE benchmark::benchmark_main)

if(TARGET hc::c)
  add_executable(hc_bench_c)
  hc_kernel_sources(hc_bench_c c_launch.cpp)
  hc_c_kernel_sources(hc_bench_c c_kernels.c)
  target_compile_options(hc_bench_c PRIVATE -march=native)
  target_link_libraries(hc_bench_c PRIVATE benchmark::benchmark_main)
endif()

add_subdirectory(conjugate_gradient)
add_subdirectory(module)
add_subdirectory(particles)
add_subdirectory(scaling)
if(TARGET hc::mpi)
  add_subdirectory(flow)
  add_subdirectory(mpi)
endif()

find_package(OpenMP QUIET COMPONENTS CXX)
find_package(OpenCL QUIET)
find_package(TBB QUIET)
if(NOT OpenMP_CXX_FOUND OR NOT OpenCL_FOUND OR NOT TBB_FOUND)
  hc_report_skipped("the CPU benchmarks" "OpenMP, OpenCL or oneTBB")
  return()
endif()

# Each peer is in the same file as its hc kernel, so they get the same flags.
add_executable(hc_bench)
hc_kernel_sources(hc_bench algorithms.cpp bandwidth.cpp compute.cpp endurance.cpp graphs.cpp groups.cpp overhead.cpp
                  soa.cpp multi_device.cpp reductions.cpp sections.cpp stencils.cpp views.cpp)
target_compile_options(hc_bench PRIVATE -march=native -fno-math-errno)
target_link_libraries(hc_bench PRIVATE benchmark::benchmark_main Boost::context OpenMP::OpenMP_CXX OpenCL::OpenCL TBB::tbb)
