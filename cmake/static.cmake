# Completes the target hc for HC_BUILD_STATIC. Sets `hc_static_dependencies` to what its users must link as well.
set(hc_static_script ${CMAKE_CURRENT_LIST_DIR}/static.ld)
set(hc_static_object ${CMAKE_CURRENT_BINARY_DIR}/$<CONFIG>/hc.o)
add_custom_command(TARGET hc POST_BUILD VERBATIM
  COMMAND ${CMAKE_COMMAND} -E make_directory ${CMAKE_CURRENT_BINARY_DIR}/$<CONFIG>
  COMMAND ${CMAKE_LINKER} -r -T ${hc_static_script} --whole-archive $<TARGET_FILE:hc> -o ${hc_static_object}
  COMMAND ${CMAKE_COMMAND} -E rm $<TARGET_FILE:hc>
  COMMAND ${CMAKE_AR} qcs $<TARGET_FILE:hc> ${hc_static_object})

# That step needs machine code.
foreach(target hc hc_runtime_objects)
  foreach(suffix "" _DEBUG _RELEASE _RELWITHDEBINFO _MINSIZEREL)
    set_property(TARGET ${target} PROPERTY INTERPROCEDURAL_OPTIMIZATION${suffix} OFF)
  endforeach()
  string(TOUPPER "${CMAKE_BUILD_TYPE}" suffix)
  get_target_property(options ${target} COMPILE_OPTIONS)
  if("${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${suffix}} ${options}" MATCHES "-flto")
    target_compile_options(${target} PRIVATE -fno-lto)
  endif()
endforeach()

# A kernel module takes hc's symbols from the program that loads it.
target_link_options(hc INTERFACE "$<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:-rdynamic>")

# An installed hc names these by their files, so that its users need not find each package in the way that this build did.
find_package(hwy 1.0 CONFIG QUIET)
set(hc_static_dependencies ${CMAKE_DL_LIBS} ${hc_gpu_library})
foreach(target Boost::context hc_hwloc hwy::hwy_contrib hwy::hwy)
  if(TARGET ${target})
    get_target_property(is_imported ${target} IMPORTED)
    if(is_imported)
      get_target_property(file ${target} LOCATION)
      list(APPEND hc_static_dependencies ${file})
    elseif(HC_INSTALL)
      message(FATAL_ERROR "An installed static hc could not find ${target}, which this project builds: set HC_INSTALL=OFF")
    endif()
  endif()
endforeach()
foreach(library ${hc_static_dependencies})
  target_link_libraries(hc INTERFACE $<INSTALL_INTERFACE:${library}>)
endforeach()
set(hc_static_dependencies ${hc_static_dependencies} PARENT_SCOPE)
