# What needs a program of its own: the keywords of hc_kernel_sources, and code that must not compile.

# Runs the program on the default accelerator, and looks in its GPU code for the function that multiplies by 123457.
function(hc_add_language_test name)
  add_test(NAME language.${name} COMMAND hc_${name})
  if(NOT HC_GPU STREQUAL "none")
    add_test(NAME gpu_code.holds_callee.${name}
             COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/callee_check $<TARGET_FILE:hc_${name}>)
  endif()
endfunction()

function(hc_add_separable_test name)
  add_library(hc_${name}_library STATIC)
  hc_kernel_sources(hc_${name}_library SEPARABLE ${ARGN} separable_library.cpp)
  add_executable(hc_${name})
  hc_kernel_sources(hc_${name} SEPARABLE ${ARGN} separable.cpp separable_file.cpp)
  target_link_libraries(hc_${name} PRIVATE hc_${name}_library)
  hc_add_language_test(${name})
endfunction()

function(hc_add_exceptions_test name)
  add_library(hc_${name} OBJECT EXCLUDE_FROM_ALL)
  hc_kernel_sources(hc_${name} ${ARGN} exceptions_misuse.cpp)
  add_test(NAME gpu_code.refuses_${name} COMMAND ${CMAKE_COMMAND} --build ${CMAKE_BINARY_DIR} --target hc_${name})
  # An error for each of the two kernels, in the words of nvcc or of clang.
  set(error "error: (device code does not support exception handling|cannot use '(try|throw)')")
  set_tests_properties(gpu_code.refuses_${name} PROPERTIES PASS_REGULAR_EXPRESSION "${error}.*${error}"
                       RESOURCE_LOCK build_folder)
endfunction()

hc_add_separable_test(separable)

if(HC_GPU STREQUAL "none")
  add_test(NAME language.keywords COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/keywords_check ${CMAKE_COMMAND})
  add_test(NAME language.toolchains COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/toolchains_check ${CMAKE_COMMAND})
  if(hc_plugin_versions AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    list(GET hc_plugin_versions 0 llvm)
    add_test(NAME language.cpu_compiler
             COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/cpu_compiler_check ${CMAKE_COMMAND} ${CMAKE_CXX_COMPILER}
                     ${hc_llvm_${llvm}_bin}/clang++ $<TARGET_PROPERTY:hc_plugin_${llvm},HC_CLANG>
                     $<TARGET_FILE:hc_plugin_${llvm}>)
  endif()
else()
  hc_add_exceptions_test(exceptions)
endif()

if(HC_GPU STREQUAL "amd")
  _hc_find_compiler(amd hipcc)
  _hc_find_gpu_tool(clang_19 clang++-19)
  if(major GREATER_EQUAL 19 OR clang_19)
    set(compiles_unmarked TRUE)
  else()
    hc_report_skipped("the tests of UNMARKED" "clang 19")
  endif()
endif()
if(HC_GPU STREQUAL "none" OR compiles_unmarked)
  add_executable(hc_unmarked)
  hc_kernel_sources(hc_unmarked UNMARKED unmarked.cpp)
  hc_add_language_test(unmarked)
endif()
if(compiles_unmarked)
  hc_add_separable_test(separable_unmarked UNMARKED)
  hc_add_exceptions_test(exceptions_unmarked UNMARKED)
endif()

if(hc_clang_for_nvidia)
  set(HC_GPU_COMPILER ${hc_clang_for_nvidia})
  hc_add_separable_test(separable_clang)
  hc_add_exceptions_test(exceptions_clang)
elseif(HC_GPU STREQUAL "nvidia")
  hc_report_skipped("the tests of clang for NVIDIA" "clang 22")
endif()
