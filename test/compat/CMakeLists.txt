# Programs of their own, because the old headers allow references to arrays in all of a process.
add_executable(hc_compat_tests amp_test.cpp hc_test.cpp old_math_test.cpp spellings_test.cpp ../support/gate.cpp)
target_link_libraries(hc_compat_tests PRIVATE hc::compat hc_test_support)
# GCC rightly warns of the vector that a test leaves to start at zero.
set_source_files_properties(amp_test.cpp PROPERTIES COMPILE_OPTIONS -Wno-uninitialized)
# This file instantiates every algorithm, which takes too long with optimisation.
target_sources(hc_compat_tests PRIVATE parallel_ts_test.cpp)
set_source_files_properties(parallel_ts_test.cpp PROPERTIES COMPILE_OPTIONS -O0)
hc_add_test(compat.cpu hc_compat_tests "*" HC_DEVICE=cpu)
hc_add_test(compat.checked hc_compat_tests "*" HC_DEVICE=checked)

# The lane functions, too, change how all of a process runs. The second program never has the plugin.
add_executable(hc_old_kernels_tests)
hc_kernel_sources(hc_old_kernels_tests old_kernels_test.cpp)
add_executable(hc_old_kernels_tests_on_fibers old_kernels_test.cpp)
foreach(variant "" _on_fibers)
  target_link_libraries(hc_old_kernels_tests${variant} PRIVATE hc::compat hc_test_support)
  foreach(device cpu checked)
    hc_add_test(compat.kernels${variant}.${device} hc_old_kernels_tests${variant} "*" HC_DEVICE=${device})
  endforeach()
endforeach()
# With the plugin, `checked` rightly warns of references and of lockstep.
set_tests_properties(compat.kernels.checked PROPERTIES FAIL_REGULAR_EXPRESSION "")
