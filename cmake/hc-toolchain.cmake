# Finds GPU compilers, tells them apart, and works out the flags that each needs.

# Sets <kind> to nvcc, hipcc, clang or unknown, <major> to the version of the clang in it or 0, and <release> to the
# version of CUDA or HIP that nvcc or hipcc belongs to.
function(_hc_identify_compiler compiler kind major release)
  # Given no architecture, hipcc looks for a GPU. nvcc refuses the flag.
  execute_process(COMMAND ${compiler} --offload-arch=gfx90a --version OUTPUT_VARIABLE version ERROR_QUIET)
  if(NOT version)
    execute_process(COMMAND ${compiler} --version OUTPUT_VARIABLE version ERROR_QUIET)
  endif()
  set(${kind} unknown PARENT_SCOPE)
  set(${major} 0 PARENT_SCOPE)
  set(${release} "" PARENT_SCOPE)
  if(version MATCHES "Cuda compilation tools, release ([0-9.]+)")
    set(${kind} nvcc PARENT_SCOPE)
    set(${release} ${CMAKE_MATCH_1} PARENT_SCOPE)
  elseif(version MATCHES "clang version ([0-9]+)")
    set(${kind} clang PARENT_SCOPE)
    set(${major} ${CMAKE_MATCH_1} PARENT_SCOPE)
    if(version MATCHES "HIP version: ([0-9]+\\.[0-9]+)")
      set(${kind} hipcc PARENT_SCOPE)
      set(${release} ${CMAKE_MATCH_1} PARENT_SCOPE)
    endif()
  endif()
endfunction()

# Sets <result> to the version of HIP whose headers are in <folder>, such as 7.2, or to nothing if there are none.
function(_hc_hip_version result folder)
  set(${result} "" PARENT_SCOPE)
  if(NOT EXISTS ${folder}/hip/hip_version.h)
    return()
  endif()
  file(READ ${folder}/hip/hip_version.h text)
  string(REGEX MATCH "define HIP_VERSION_MAJOR +([0-9]+).*define HIP_VERSION_MINOR +([0-9]+)" ignored "${text}")
  set(${result} ${CMAKE_MATCH_1}.${CMAKE_MATCH_2} PARENT_SCOPE)
endfunction()

# CUDA 12.3 has not been tried, so it is neither refused nor recommended.
function(_hc_refuse_old_nvcc compiler release)
  if(release VERSION_LESS 12.3)
    message(FATAL_ERROR "'${compiler}' is the nvcc of CUDA ${release}, which cannot compile hc's headers. The oldest "
                        "that can is CUDA 12.4: install that or a later one, and name its nvcc in HC_GPU_COMPILER.")
  endif()
endfunction()

# nvcc finds its headers through the nvcc.profile beside the path that it is called by, and conda-forge's toolkit
# offers it through a link with no profile. Sets <result> to the target of such a link, and otherwise to <program>.
function(_hc_follow_link_to_nvcc result program)
  get_filename_component(real "${program}" REALPATH)
  if(real MATCHES "/nvcc$" AND EXISTS "${real}.profile" AND NOT EXISTS "${program}.profile")
    set(program "${real}")
  endif()
  set(${result} "${program}" PARENT_SCOPE)
endfunction()

# Sets <result> to the vendor's program <name>: the one that hc was built beside, else the one on the PATH.
function(_hc_find_gpu_tool result name)
  get_target_property(hint hc::hc HC_GPU_COMPILER_HINT)
  find_program(HC_FOUND_${name} ${name} HINTS ${hint})
  mark_as_advanced(HC_FOUND_${name})
  _hc_follow_link_to_nvcc(program "${HC_FOUND_${name}}")
  set(${result} "${program}" PARENT_SCOPE)
endfunction()

# Sets `compiler`, `kind`, `major` and `release` for HC_GPU_COMPILER, which must be <usual> or clang, or else to <usual>.
function(_hc_find_compiler vendor usual)
  set(compiler "${HC_GPU_COMPILER}")
  if(compiler)
    _hc_follow_link_to_nvcc(compiler "${compiler}")
  else()
    _hc_find_gpu_tool(compiler ${usual})
  endif()
  if(NOT compiler)
    message(FATAL_ERROR "hc was built for ${vendor} GPUs, but ${usual} was not found: set HC_GPU_COMPILER")
  endif()
  _hc_identify_compiler(${compiler} kind major release)
  if(NOT kind MATCHES "^(${usual}|clang)$")
    message(FATAL_ERROR "hc was built for ${vendor} GPUs, and '${compiler}' does not run as ${usual} or clang++: "
                        "set HC_GPU_COMPILER to one of those")
  endif()
  foreach(result compiler kind major release)
    set(${result} "${${result}}" PARENT_SCOPE)
  endforeach()
endfunction()

# Each _hc_<vendor>_toolchain sets `toolchain`, `compiler` and `flags` as hc-compile takes them, and `linker` and
# `link_flags` as hc-link does. <keywords> are those of hc_kernel_sources.

function(_hc_amd_toolchain target keywords)
  _hc_find_compiler(amd hipcc)
  get_target_property(hint hc::hc HC_GPU_COMPILER_HINT)
  get_filename_component(rocm "${hint}" DIRECTORY)
  _hc_hip_version(hip_version ${rocm}/include)
  string(REGEX MATCH "^[0-9]+" hip_major "${hip_version}")
  if(kind STREQUAL "hipcc" AND hip_version AND NOT release MATCHES "^${hip_major}\\.")
    message(FATAL_ERROR "hc was built with HIP ${hip_version} in ${rocm}, and '${compiler}' belongs to HIP ${release}: "
                        "set HC_GPU_COMPILER to the hipcc of HIP ${hip_major}, or to a clang++")
  endif()
  if("UNMARKED" IN_LIST keywords AND major LESS 19)
    _hc_find_gpu_tool(clang clang++-19)
    if(NOT clang)
      message(FATAL_ERROR "hc_kernel_sources(${target} UNMARKED) needs clang 19, and '${compiler}' is version ${major}: "
                          "install it (Debian: clang-19 lld-19 clang-tools-19), or set HC_GPU_COMPILER")
    endif()
    set(compiler "${clang}")
    _hc_identify_compiler(${compiler} kind major release)
  endif()
  set(toolchain amd)
  if(major LESS 16)
    set(toolchain amd-clang15)
  endif()

  set(flags "")
  set(link_flags "")
  set(linker "")
  if(kind STREQUAL "clang")
    _hc_rocm_flags(flags ${rocm} "${hip_version}" ${major})
  endif()
  # Clang searches ROCm's headers last, so those of a distribution's HIP in /usr/include would hide them.
  if(hip_version AND NOT rocm STREQUAL "/usr")
    list(APPEND flags "-isystem${rocm}/include")
  endif()
  # rocPRIM has this mistake until ROCm 6.3, and clang refuses it from version 19 on.
  if(major GREATER_EQUAL 19)
    list(APPEND flags -Wno-missing-template-arg-list-after-template-kw)
  endif()
  if("SEPARABLE" IN_LIST keywords)
    list(APPEND flags -fgpu-rdc)
    _hc_rocm_flags(link_flags ${rocm} "${hip_version}" ${major})
    # The target links HIP's library by its path. Clang would look for it again, and not in a multiarch folder.
    if(major GREATER_EQUAL 19)
      list(APPEND link_flags -no-hip-rt)
    endif()
    # The clang behind hipcc, by the path from which it finds the lld of its own version.
    execute_process(COMMAND ${compiler} --offload-arch=gfx90a -print-resource-dir OUTPUT_VARIABLE resources ERROR_QUIET)
    string(REGEX REPLACE "/lib(64)?/clang/[^/]*$" "/bin/clang++" linker "${resources}")
    if(NOT EXISTS "${linker}")
      set(linker "${compiler}")
    endif()
  endif()
  if("UNMARKED" IN_LIST keywords)
    # This compiles every function for the GPU, and leaves it to the optimiser to drop those that no kernel reaches.
    # The mode's own pass for that (-amdgpu-enable-hipstdpar) also drops the targets of function pointers, and lets
    # a kernel that uses a host variable link.
    list(APPEND flags -Xclang --hipstdpar -Xarch_device -O3 -Xarch_device -fmath-errno
         "-include${CMAKE_CURRENT_FUNCTION_LIST_DIR}/hc-unmarked-prelude.hpp")
    # Clang 19 warns of what libstdc++ 12's stable_sort uses inside.
    list(APPEND flags -Wno-error=deprecated-declarations)
    # Until the optimiser has run, the uses of thread_local in host code are invalid.
    list(APPEND link_flags -Xoffload-linker --disable-verify)
  endif()
  foreach(result toolchain compiler flags linker link_flags)
    set(${result} "${${result}}" PARENT_SCOPE)
  endforeach()
endfunction()

function(_hc_nvidia_toolchain target keywords)
  if("UNMARKED" IN_LIST keywords)
    message(FATAL_ERROR "hc_kernel_sources(${target} UNMARKED): kernels for NVIDIA GPUs cannot call unmarked "
                        "functions. Mark them HC_FN, or use an hc built with HC_GPU=amd or none.")
  endif()
  _hc_find_compiler(nvidia nvcc)
  set(flags "")
  if(kind STREQUAL "nvcc")
    _hc_refuse_old_nvcc(${compiler} ${release})
    set(toolchain nvidia)
    set(linker "${compiler}")
    set(relocatable --relocatable-device-code=true)
  else()
    set(toolchain nvidia-clang)
    _hc_find_gpu_tool(linker nvcc)
    if(NOT linker)
      message(FATAL_ERROR "'${compiler}' needs the CUDA toolkit, which was not found: put its nvcc on the PATH")
    endif()
    _hc_cuda_flags(flags ${linker})
    set(relocatable -fgpu-rdc)
  endif()
  if("SEPARABLE" IN_LIST keywords)
    list(APPEND flags ${relocatable})
  endif()
  set(link_flags "")
  foreach(result toolchain compiler flags linker link_flags)
    set(${result} "${${result}}" PARENT_SCOPE)
  endforeach()
endfunction()

# Sets <result> to what shows a clang of that version the ROCm in the folder <rocm>.
function(_hc_rocm_flags result rocm hip_version clang_version)
  set(flags "--rocm-path=${rocm}")
  # Debian keeps the device libraries for each clang in that clang's own folder.
  find_path(HC_FOUND_device_libraries ocml.bc
            HINTS ${rocm}/lib/llvm-${clang_version}/lib/clang/${clang_version} ${rocm} ${rocm}/lib/${CMAKE_LIBRARY_ARCHITECTURE}
            PATH_SUFFIXES amdgcn/bitcode NO_DEFAULT_PATH)
  mark_as_advanced(HC_FOUND_device_libraries)
  if(HC_FOUND_device_libraries)
    list(APPEND flags "--hip-device-lib-path=${HC_FOUND_device_libraries}")
  endif()
  # A later clang would write a format that is newer than this runtime.
  if(hip_version VERSION_LESS 6)
    list(APPEND flags -mcode-object-version=4)
  elseif(hip_version VERSION_LESS 6.3)
    list(APPEND flags -mcode-object-version=5)
  endif()
  set(${result} "${flags}" PARENT_SCOPE)
endfunction()

# Sets <result> to what shows clang the toolkit of <nvcc>, whose layout differs between NVIDIA's, Debian's and
# conda-forge's packages.
function(_hc_cuda_flags result nvcc)
  execute_process(COMMAND ${nvcc} --dryrun -x cu -c /dev/null OUTPUT_QUIET ERROR_VARIABLE settings)
  # The assembler stands beside nvcc.
  get_filename_component(tools "${nvcc}" DIRECTORY)
  set(flags "-B${tools}")
  if(settings MATCHES "#. NVVMIR_LIBRARY_DIR=([^\n]*)/nvvm/libdevice")
    get_filename_component(toolkit "${CMAKE_MATCH_1}" ABSOLUTE)
    list(APPEND flags "--cuda-path=${toolkit}")
  endif()
  # From CUDA 13 on, CUB has a folder of its own.
  if(settings MATCHES "\"([^\"\n]*/include/cccl)\"")
    get_filename_component(cccl "${CMAKE_MATCH_1}" ABSOLUTE)
    list(APPEND flags "-isystem${cccl}")
  endif()
  set(${result} "${flags}" PARENT_SCOPE)
endfunction()
