if(NOT TARGET conjugate_gradient)
  return()
endif()

add_executable(hc_conjugate_gradient_tests examples/conjugate_gradient_test.cpp)
target_link_libraries(hc_conjugate_gradient_tests PRIVATE conjugate_gradient_solver GTest::gtest_main)
hc_add_test(example.conjugate_gradient.solver hc_conjugate_gradient_tests "*" "")
hc_add_test(example.conjugate_gradient.solver.checked hc_conjugate_gradient_tests "*" HC_DEVICE=checked)
add_test(NAME example.conjugate_gradient
         COMMAND ${CMAKE_CURRENT_LIST_DIR}/conjugate_gradient_check $<TARGET_FILE:conjugate_gradient> ${HC_SANITIZE})
