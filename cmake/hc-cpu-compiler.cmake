# Acts on HC_CPU_COMPILER for hc_kernel_sources: loads hc's plugin into the clang that compiles a target's kernel sources.
#
# empty      Kernel sources keep their compiler, and get the plugin if that is a clang which it matches.
# a clang++  Kernel sources go to that clang, which must match. In a GPU build they stay with the GPU compiler.
# none       Kernel sources keep their compiler, and get no plugin.
include(${CMAKE_CURRENT_LIST_DIR}/hc-plugin.cmake)

# For a build with no GPU. <limits> are the options for LLVM that kernel sources get under any clang.
function(_hc_compile_for_cpu target limits)
  if(HC_CPU_COMPILER STREQUAL "none")
    return()
  endif()
  separate_arguments(own_compiler UNIX_COMMAND "${CMAKE_CXX_COMPILER_ARG1}")
  list(PREPEND own_compiler "${CMAKE_CXX_COMPILER}")
  set(flags "")
  set(compiler same)

  if(HC_CPU_COMPILER)
    _hc_require_launchers()
    _hc_match_plugin("${HC_CPU_COMPILER}")
    if(NOT plugin)
      message(FATAL_ERROR "HC_CPU_COMPILER cannot be used for ${target}: ${mismatch} With HC_CPU_COMPILER=none, kernels "
                          "with barriers run on fibers.")
    endif()
    _hc_describe_clang("${HC_CPU_COMPILER}")
    set(named_bin "${clang_bin}")
    _hc_describe_clang(${own_compiler})
    if(NOT clang_bin STREQUAL named_bin)
      set(compiler "${HC_CPU_COMPILER}")
      _hc_flags_for_second_compiler(flags "${limits}" ${own_compiler})
      foreach(property SKIP_PRECOMPILE_HEADERS SKIP_UNITY_BUILD_INCLUSION)
        set_property(SOURCE ${ARGN} TARGET_DIRECTORY ${target} PROPERTY ${property} ON)
      endforeach()
      set_property(SOURCE ${ARGN} TARGET_DIRECTORY ${target} PROPERTY CXX_SCAN_FOR_MODULES OFF)
    endif()
  elseif(CMAKE_CXX_COMPILER_ID MATCHES "Clang" AND CMAKE_GENERATOR MATCHES "Ninja|Makefiles")
    _hc_match_plugin(${own_compiler})
    if(NOT plugin)
      _hc_report_fibers(STATUS "${mismatch}")
      return()
    endif()
  else()
    return()
  endif()

  _hc_load_plugin(${target} ${plugin} "${compiler}" ${ARGN})
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/hc-compile-cpu")
  get_property(launcher TARGET ${target} PROPERTY CXX_COMPILER_LAUNCHER)
  if(NOT script IN_LIST launcher)
    list(LENGTH launcher words)
    set_property(TARGET ${target} PROPERTY CXX_COMPILER_LAUNCHER bash ${script} ${flags} ${compiler} ${words} ${launcher})
  endif()
endfunction()

# For a GPU build, where one compiler makes both the GPU code and the CPU code of a kernel source.
function(_hc_load_plugin_in_gpu_compiler target compiler)
  if(HC_CPU_COMPILER STREQUAL "none")
    return()
  endif()
  _hc_match_plugin("${compiler}")
  _hc_describe_clang("${compiler}")
  if(plugin)
    _hc_load_plugin(${target} ${plugin} same ${ARGN})
  elseif(HC_CPU_COMPILER)
    _hc_report_fibers(WARNING "in a GPU build, HC_GPU_COMPILER compiles the CPU code of kernel sources too, in place of "
                              "HC_CPU_COMPILER. ${mismatch}")
  elseif(clang_name)
    _hc_report_fibers(STATUS "${mismatch}")
  endif()
endfunction()

# The launchers turn this definition into clang's flags, and a change of its value rebuilds the file. It names the
# target, because other targets of the folder may compile the same source in another way.
function(_hc_load_plugin target plugin compiler)
  get_target_property(hash ${plugin} HC_SOURCE_HASH)
  string(MD5 hash "${hash} ${compiler}")
  set_property(SOURCE ${ARGN} TARGET_DIRECTORY ${target} APPEND PROPERTY COMPILE_DEFINITIONS
               "$<$<STREQUAL:$<TARGET_PROPERTY:NAME>,${target}>:HC_DETAIL_LOAD_PLUGIN=${hash}:$<TARGET_FILE:${plugin}>>")
  get_target_property(build_step ${plugin} HC_BUILD_STEP)
  if(build_step)
    add_dependencies(${target} ${build_step})
  endif()
endfunction()

# Sets <result> to the flags that clang needs beside those of the project's compiler, whose command follows <limits>.
function(_hc_flags_for_second_compiler result limits)
  list(REMOVE_ITEM limits -mllvm)
  list(TRANSFORM limits PREPEND -mllvm= OUTPUT_VARIABLE flags)
  # Left to itself, clang takes the C++ library of the newest GCC that is installed.
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    execute_process(COMMAND ${ARGN} -print-libgcc-file-name OUTPUT_VARIABLE libgcc)
    get_filename_component(folder "${libgcc}" DIRECTORY)
    list(APPEND flags "--gcc-install-dir=${folder}")
  endif()
  set(${result} "${flags}" PARENT_SCOPE)
endfunction()

# Says once for each reason why the plugin is not used.
function(_hc_report_fibers mode)
  string(CONCAT reason ${ARGN})
  string(MD5 key "${reason}")
  get_property(is_reported GLOBAL PROPERTY _hc_reported_${key})
  if(NOT is_reported)
    set_property(GLOBAL PROPERTY _hc_reported_${key} TRUE)
    message(${mode} "hc: kernels with barriers will run on fibers on the CPU: ${reason}")
  endif()
endfunction()

function(_hc_require_launchers)
  if(NOT CMAKE_GENERATOR MATCHES "Ninja|Makefiles")
    message(FATAL_ERROR "hc_kernel_sources needs a Ninja or Makefile generator, not ${CMAKE_GENERATOR}")
  endif()
endfunction()
