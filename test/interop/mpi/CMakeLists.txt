find_package(GTest QUIET)
find_package(nlohmann_json QUIET)
if(NOT GTest_FOUND OR NOT nlohmann_json_FOUND OR NOT MPIEXEC_EXECUTABLE)
  hc_report_skipped("the tests of hc::mpi" "GoogleTest, nlohmann-json or mpiexec")
  return()
endif()

# Open MPI's settings: as any user, on any number of cores, and through this machine's shared memory alone.
set(job_environment
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
  OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_odls_base_sigkill_timeout=0
  ASAN_OPTIONS=detect_leaks=0 TSAN_OPTIONS=atexit_sleep_ms=0:suppressions=${CMAKE_CURRENT_SOURCE_DIR}/races.supp)
set(hc_mpi_job_environment ${job_environment} PARENT_SCOPE)

function(hc_add_job name ranks environment program)
  add_test(NAME ${name} COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} $<TARGET_FILE:${program}> ${ARGN})
  # Open MPI's jobs share one folder under TMPDIR, and a job that ends removes it while another is creating it.
  set(own_folder ${CMAKE_CURRENT_BINARY_DIR}/jobs/${name})
  file(MAKE_DIRECTORY ${own_folder})
  set_tests_properties(${name} PROPERTIES TIMEOUT 60 ENVIRONMENT "${job_environment};TMPDIR=${own_folder};${environment}")
endfunction()

function(hc_add_test_job name ranks environment program filter)
  hc_add_job(mpi.${name} ${ranks} "${environment}" ${program} --gtest_filter=${filter} --gtest_brief=1 ${ARGN})
endfunction()

function(hc_expect_status_3 name)
  set_tests_properties(mpi.${name} PROPERTIES PASS_REGULAR_EXPRESSION "Exit code: +3|EXIT CODE: 3")
endfunction()

add_executable(hc_mpi_tests collective_and_failure_test.cpp message_test.cpp process_test.cpp)
hc_kernel_sources(hc_mpi_tests kernels.cpp ../../support/gate.cpp)
target_link_libraries(hc_mpi_tests PRIVATE hc_test_support hc::mpi nlohmann_json::nlohmann_json)

foreach(device cpu checked)
  hc_add_test_job(${device} 3 "HC_DEVICE=${device};HC_MPI_GPU_AWARE=0" hc_mpi_tests -process.*)
  hc_add_test_job(exit.${device} 3 HC_DEVICE=${device} hc_mpi_tests process.leaves_main*)
  if(TARGET mpi_heat)
    foreach(ranks 1 2 4)
      hc_add_job(example.mpi_heat.${device}.${ranks} ${ranks} HC_DEVICE=${device} mpi_heat)
    endforeach()
    hc_add_job(example.mpi_heat.${device}.thin_strips 4 HC_DEVICE=${device} mpi_heat 5)
  endif()
  if(TARGET flow)
    foreach(ranks 1 3)
      hc_add_job(example.flow.${device}.${ranks} ${ranks} HC_DEVICE=${device} flow 14 8 flow.${device}.${ranks}.png)
    endforeach()
  endif()
endforeach()
# The host can reach the memory of `checked`, so there any MPI can play one that is GPU-aware.
hc_add_test_job(gpu_aware 3 "HC_DEVICE=checked;HC_MPI_GPU_AWARE=1" hc_mpi_tests -process.*)
hc_add_test_job(bad_start 1 HC_DEVICE=cpu hc_mpi_tests process.refuses*)
hc_add_test_job(idle 3 "HC_DEVICE=cpu;HC_THREADS=" hc_mpi_tests process.shares*)
hc_add_test_job(finalize 2 HC_DEVICE=cpu hc_mpi_tests process.ends_pending*)
hc_add_test_job(trace 2 HC_DEVICE=cpu hc_mpi_tests process.traces*)
hc_add_test_job(failed_rank 2 HC_DEVICE=cpu hc_mpi_tests process.ends_the_job*)
hc_expect_status_3(failed_rank)
hc_add_test_job(exit.in_continuation 2 HC_DEVICE=cpu hc_mpi_tests process.exits*)
hc_expect_status_3(exit.in_continuation)

if(NOT HC_GPU STREQUAL "none")
  hc_add_test_job(gpu 3 "HC_MPI_GPU_AWARE=0;CUDA_MODULE_LOADING=EAGER" hc_mpi_tests -process.* --skip-without-gpu)
  set_tests_properties(mpi.gpu PROPERTIES SKIP_RETURN_CODE 77)
elseif(NOT HC_SANITIZE)
  add_executable(hc_mpi_stand_in_tests stand_in_test.cpp)
  target_link_libraries(hc_mpi_stand_in_tests PRIVATE hc_mpi_objects hc_test_support hc_runtime_objects
                        hc_stand_in_objects)
  hc_add_test_job(stand_in 3 "" hc_mpi_stand_in_tests stand_in.each*)
  hc_add_test_job(stand_in.named 2 HC_DEVICE=hip:1 hc_mpi_stand_in_tests stand_in.each*)
  hc_add_test_job(stand_in.late 2 "" hc_mpi_stand_in_tests stand_in.a_late*)
  hc_expect_status_3(stand_in.late)
endif()
