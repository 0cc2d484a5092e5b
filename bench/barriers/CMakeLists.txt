find_package(OpenMP QUIET COMPONENTS CXX)
find_package(OpenCL QUIET)
if(HC_CPU_COMPILER AND NOT HC_CPU_COMPILER STREQUAL "none")
  set(clang_names ${HC_CPU_COMPILER})
else()
  set(clang_names clang++-22 clang++-19 clang++)
endif()
find_program(peer_clang NAMES ${clang_names} NO_CACHE)
if(NOT OpenMP_CXX_FOUND OR NOT OpenCL_FOUND OR NOT peer_clang)
  hc_report_skipped("the benchmarks of barriers" "OpenMP, OpenCL or clang")
  return()
endif()

set(peer_flags -O3 -march=native -fno-math-errno -fopenmp-simd)
# Both compilers otherwise use only half of an AVX-512 register.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  list(APPEND peer_flags -mprefer-vector-width=512)
endif()

set(loops ${CMAKE_CURRENT_SOURCE_DIR}/split_loops.cpp)
set(includes ${PROJECT_SOURCE_DIR}/bench "$<TARGET_PROPERTY:hc::hc,INTERFACE_INCLUDE_DIRECTORIES>")
add_custom_command(
  OUTPUT clang_loops.o
  COMMAND ${peer_clang} -std=c++20 -fPIC -falign-loops=64 ${peer_flags} -DSPLIT_LOOPS_COMPILER=clang
          "-I$<JOIN:${includes},;-I>" -MD -MF clang_loops.d -c ${loops} -o clang_loops.o
  DEPENDS ${loops}
  DEPFILE clang_loops.d
  COMMAND_EXPAND_LISTS VERBATIM)

# A library of its own keeps OpenMP's flags from the kernel source, which may go to another compiler.
add_library(hc_split_loops STATIC split_loops.cpp openmp_loop.cpp ${CMAKE_CURRENT_BINARY_DIR}/clang_loops.o)
target_include_directories(hc_split_loops PUBLIC ..)
target_compile_definitions(hc_split_loops PRIVATE SPLIT_LOOPS_COMPILER=project)
target_compile_options(hc_split_loops PRIVATE ${peer_flags})
target_link_libraries(hc_split_loops PRIVATE hc::hc OpenMP::OpenMP_CXX)

add_executable(hc_bench_barriers comparisons.cpp)
hc_kernel_sources(hc_bench_barriers launches.cpp)
target_compile_options(hc_bench_barriers PRIVATE -march=native -fno-math-errno)
target_link_libraries(hc_bench_barriers PRIVATE hc_split_loops benchmark::benchmark_main OpenCL::OpenCL)
