# hc_kernel_sources(<target> [UNMARKED] [SEPARABLE] <source>...)
#
# Adds the sources to the target, compiles them for each back end that hc was built with, and links hc::hc.
# The GPU compiler takes over through a compiler launcher, so it gets every flag that the C++ compiler would,
# and the project needs no CUDA or HIP language. Set the target's own CXX_COMPILER_LAUNCHER before this call.
# The GPU compiler is the one that HC_GPU_COMPILER names at the call. It and the keywords hold for the whole target.
# So does HC_CPU_COMPILER, which sends the sources to a clang with hc's plugin in the same way.
#
# UNMARKED   Kernels may call functions of the same file that are not marked HC_FN.
# SEPARABLE  Kernels may call HC_FN functions of other files. A linker launcher links the GPU code.
include(${CMAKE_CURRENT_LIST_DIR}/hc-cpu-compiler.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/hc-toolchain.cmake)

function(hc_kernel_sources target)
  _hc_parse_kernel_sources(${target} ${ARGN})
  target_sources(${target} PRIVATE ${sources})

  # As properties, which suit both signatures of target_link_libraries.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES hc::hc)
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES hc::hc)

  # A target's precompiled header is built without the -O3 below. GCC then reads the headers again. Clang can use it
  # all the same, but takes its own macros from it. The GPU compilers never get it.
  get_target_property(vendor hc::hc HC_GPU)
  set(pch_flags "")
  if(vendor STREQUAL "none")
    set(pch_flags "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-error=invalid-pch>"
                  "$<$<COMPILE_LANG_AND_ID:CXX,Clang>:-Xclang;-fno-validate-pch;-D__OPTIMIZE__=1;-U__NO_INLINE__>")
  endif()

  # Below -O3 GCC leaves kernel loops scalar, with a guard such as `if (i < n)` inside them.
  if(NOT CMAKE_CXX_FLAGS MATCHES "-O(0|g|s|z|fast)")
    set_property(SOURCE ${sources} TARGET_DIRECTORY ${target} APPEND PROPERTY COMPILE_OPTIONS
                 "$<$<NOT:$<CONFIG:Debug,MinSizeRel,Release>>:-O3;${pch_flags}>")
  endif()
  _hc_optimiser_flags(gcc_flags limits)
  set_property(SOURCE ${sources} TARGET_DIRECTORY ${target} APPEND PROPERTY COMPILE_OPTIONS
               "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:${gcc_flags}>")

  if(vendor STREQUAL "none")
    set_property(SOURCE ${sources} TARGET_DIRECTORY ${target} APPEND PROPERTY COMPILE_OPTIONS
                 "$<$<AND:$<COMPILE_LANG_AND_ID:CXX,Clang>,$<NOT:$<CONFIG:Debug,MinSizeRel>>>:${limits}>")
    _hc_compile_for_cpu(${target} "${limits}" ${sources})
  else()
    _hc_compile_for_gpu(${target} ${vendor} "${keywords}" ${sources})
  endif()
endfunction()

# Sets <for_gcc> and <for_clang> to what those compilers need beside -O3, to make fast loops of kernels on the CPU.
function(_hc_optimiser_flags for_gcc for_clang)
  # GCC vectorises a kernel only if it can test at run time that its arrays do not overlap, and allows ten tests.
  set(${for_gcc} --param=vect-max-version-for-alias-checks=1000 PARENT_SCOPE)
  # Clang sizes a function before its views' checks fold away, so it would inline far less than with pointers. The
  # second limit is for calls in a nest of four loops or more, as the calls of a kernel are.
  set(limits -mllvm -inline-threshold=2000 -mllvm -locally-hot-callsite-threshold=50000 -mllvm -hot-callsite-rel-freq=40000)
  # It also gives up at 128 tests for overlap.
  set(${for_clang} ${limits} -mllvm -vectorize-memory-check-threshold=1000 PARENT_SCOPE)
endfunction()

# Sets `keywords` and `sources`. It refuses the same calls with and without a GPU.
function(_hc_parse_kernel_sources target)
  list(JOIN ARGV " " call)
  set(call "hc_kernel_sources(${call})")
  set(keywords "")
  set(sources "")
  foreach(word ${ARGN})
    if(word MATCHES "^(UNMARKED|SEPARABLE)$")
      if(sources)
        message(FATAL_ERROR "${call}: ${word} must come before the source files")
      endif()
      list(APPEND keywords ${word})
    elseif(word MATCHES "^[A-Z_]+$" AND NOT EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${word}")
      message(FATAL_ERROR "${call}: unknown keyword ${word}; expected UNMARKED, SEPARABLE or a source file")
    else()
      list(APPEND sources "${word}")
    endif()
  endforeach()
  if(NOT TARGET ${target} OR NOT sources)
    message(FATAL_ERROR "${call}: expected a target, then any keywords, then source files")
  endif()

  list(REMOVE_DUPLICATES keywords)
  list(SORT keywords)
  list(JOIN keywords " " settings)
  set(settings "keywords '${settings}', HC_CPU_COMPILER '${HC_CPU_COMPILER}' and HC_GPU_COMPILER '${HC_GPU_COMPILER}'")
  get_target_property(earlier ${target} _HC_KERNEL_SETTINGS)
  if(earlier AND NOT earlier STREQUAL settings)
    message(FATAL_ERROR "${call}: all calls for a target must agree. This one has ${settings}, and an earlier one had "
                        "${earlier}.")
  endif()
  set_property(TARGET ${target} PROPERTY _HC_KERNEL_SETTINGS "${settings}")
  set(keywords "${keywords}" PARENT_SCOPE)
  set(sources "${sources}" PARENT_SCOPE)
endfunction()

function(_hc_compile_for_gpu target vendor keywords)
  _hc_require_launchers()

  set(architectures "${HC_GPU_ARCHITECTURES}")
  if(NOT architectures)
    get_target_property(architectures hc::hc HC_GPU_ARCHITECTURES)
  endif()
  string(REPLACE ";" "/" architectures "${architectures}")

  # The launcher knows a kernel source by this definition, and a change of its value rebuilds the file.
  set_property(SOURCE ${ARGN} TARGET_DIRECTORY ${target} APPEND PROPERTY COMPILE_DEFINITIONS
               HC_DETAIL_COMPILE_FOR=${architectures})
  set_property(SOURCE ${ARGN} TARGET_DIRECTORY ${target} PROPERTY SKIP_PRECOMPILE_HEADERS ON)
  set_property(SOURCE ${ARGN} TARGET_DIRECTORY ${target} PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
  set_property(SOURCE ${ARGN} TARGET_DIRECTORY ${target} PROPERTY CXX_SCAN_FOR_MODULES OFF)

  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/hc-compile")
  get_property(launcher TARGET ${target} PROPERTY CXX_COMPILER_LAUNCHER)
  if(NOT script IN_LIST launcher)
    cmake_language(CALL _hc_${vendor}_toolchain ${target} "${keywords}")
    set_property(TARGET ${target} PROPERTY _HC_GPU_COMPILER "${compiler}")
    list(LENGTH launcher words)
    set_property(TARGET ${target} PROPERTY CXX_COMPILER_LAUNCHER
                 bash ${script} ${flags} ${toolchain} ${compiler} ${words} ${launcher})
    if("SEPARABLE" IN_LIST keywords)
      get_property(launcher TARGET ${target} PROPERTY CXX_LINKER_LAUNCHER)
      list(LENGTH launcher words)
      set_property(TARGET ${target} PROPERTY CXX_LINKER_LAUNCHER bash ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/hc-link
                   ${link_flags} ${vendor} ${linker} ${architectures} ${words} ${launcher})
    endif()
    get_target_property(driver hc::hc HC_GPU_LIBRARY)
    set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ${driver})
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES $<LINK_ONLY:${driver}>)
  endif()
  get_target_property(compiler ${target} _HC_GPU_COMPILER)
  _hc_load_plugin_in_gpu_compiler(${target} "${compiler}" ${ARGN})
endfunction()
