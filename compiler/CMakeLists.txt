# Defines the target hc_plugin_<major> for each supported LLVM whose clang and headers are installed. Those in
# `hc_plugin_versions` are built by default and installed, and the others are built if a kernel source needs them.
# `hc_llvm_<major>_bin` is the folder of that LLVM's clang++, opt and FileCheck.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
file(GLOB headers CONFIGURE_DEPENDS *.hpp)

# The hash is on the command line of each kernel source, so an edit here compiles those again.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources} ${headers})
set(source_hash "")
foreach(file ${sources} ${headers})
  file(MD5 ${file} hash)
  string(MD5 source_hash "${source_hash}${hash}")
endforeach()

# The plugin runs inside clang, where a sanitizer or another layout of the standard's containers would crash it. So of
# the project's flags it takes only the warnings.
string(TOUPPER "${CMAKE_BUILD_TYPE};${CMAKE_CONFIGURATION_TYPES}" suffixes)
list(TRANSFORM suffixes PREPEND _)
foreach(suffix "" ${suffixes})
  set(CMAKE_CXX_FLAGS${suffix} "")
  set(CMAKE_MODULE_LINKER_FLAGS${suffix} "")
  set(CMAKE_INTERPROCEDURAL_OPTIMIZATION${suffix} OFF)
endforeach()
get_directory_property(warnings COMPILE_OPTIONS)
list(FILTER warnings INCLUDE REGEX "^-W[^,]*$")
set_directory_properties(PROPERTIES COMPILE_OPTIONS "${warnings}" COMPILE_DEFINITIONS "" INCLUDE_DIRECTORIES ""
                                    LINK_OPTIONS "")

function(hc_add_plugin major name bin headers)
  set(target hc_plugin_${major})
  add_library(${target} MODULE ${sources})
  add_library(hc::plugin_${major} ALIAS ${target})
  target_compile_features(${target} PRIVATE cxx_std_20)
  target_include_directories(${target} SYSTEM PRIVATE ${headers})
  target_compile_definitions(${target} PRIVATE NDEBUG)
  target_compile_options(${target} PRIVATE -O1 -fno-exceptions -fno-rtti)
  # LLVM's symbols come from the program that loads the plugin. If one is missing, the load fails, and not a later call.
  target_link_options(${target} PRIVATE LINKER:-z,now)
  # LLVM's headers are most of the cost of a file, so all sources are compiled as one.
  set_target_properties(${target} PROPERTIES
    UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 EXCLUDE_FROM_ALL ON LINK_LIBRARIES ""
    CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON DEFINE_SYMBOL ""
    PREFIX "" OUTPUT_NAME hc-plugin-${major} EXPORT_NAME plugin_${major}
    HC_CLANG "${name}" HC_LLVM_BIN "${bin}" HC_SOURCE_HASH ${source_hash} EXPORT_PROPERTIES "HC_CLANG;HC_SOURCE_HASH")

  # Ninja compiles a target's sources before the libraries that it depends on are linked, but after its custom targets.
  add_custom_target(${target}_built)
  add_dependencies(${target}_built ${target})
  set_property(TARGET ${target} PROPERTY HC_BUILD_STEP ${target}_built)
endfunction()

# The compilers that this build names come first, so their own LLVM wins over another of the same version.
_hc_supported_llvm_versions(supported)
set(named ${HC_CPU_COMPILER} ${HC_GPU_COMPILER} ${CMAKE_CXX_COMPILER})
list(REMOVE_ITEM named none)
list(TRANSFORM supported PREPEND clang++- OUTPUT_VARIABLE usual)
set(found "")
set(in_use "")
if(NOT CMAKE_CROSSCOMPILING AND NOT HC_PLUGIN_VERSIONS STREQUAL "none")
  foreach(compiler ${named} ${usual} clang++)
    _hc_describe_clang(${compiler})
    get_filename_component(llvm_headers "${clang_bin}/../include" ABSOLUTE)
    if(clang_is_fork OR NOT clang_major IN_LIST supported OR clang_major IN_LIST found
       OR NOT EXISTS ${llvm_headers}/llvm/Config/llvm-config.h)
      continue()
    endif()
    file(STRINGS ${llvm_headers}/llvm/Config/llvm-config.h is_same_version REGEX "define LLVM_VERSION_MAJOR ${clang_major}$")
    if(NOT is_same_version)
      continue()
    endif()
    hc_add_plugin(${clang_major} "${clang_name}" "${clang_bin}" "${llvm_headers}")
    set(hc_llvm_${clang_major}_bin "${clang_bin}" PARENT_SCOPE)
    list(APPEND found ${clang_major})
    if(compiler IN_LIST named)
      list(APPEND in_use ${clang_major})
    endif()
  endforeach()
endif()

if(HC_PLUGIN_VERSIONS STREQUAL "none")
  set(versions "")
elseif(HC_PLUGIN_VERSIONS)
  set(versions ${HC_PLUGIN_VERSIONS})
elseif(NOT PROJECT_IS_TOP_LEVEL OR HC_SANITIZE)
  set(versions "")
elseif(in_use)
  set(versions ${in_use})
elseif(found)
  list(GET found 0 versions)
else()
  set(versions "")
  message(STATUS "hc: skipping the compiler plugin, for lack of clang and LLVM's headers (Debian: clang-19 llvm-19-dev)")
endif()

foreach(major ${versions})
  if(NOT major IN_LIST supported)
    list(JOIN supported " and " supported)
    message(FATAL_ERROR "HC_PLUGIN_VERSIONS names LLVM ${major}, and the plugin is for LLVM ${supported}")
  elseif(NOT major IN_LIST found)
    message(FATAL_ERROR "HC_PLUGIN_VERSIONS names LLVM ${major}, whose clang++ or headers were not found: install them "
                        "(Debian: clang-${major} llvm-${major}-dev)")
  endif()
  message(STATUS "hc: compiler plugin for LLVM ${major}")
  set_property(TARGET hc_plugin_${major} PROPERTY EXCLUDE_FROM_ALL)
  if(HC_INSTALL)
    install(TARGETS hc_plugin_${major} EXPORT hc-targets LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/hc)
  endif()
endforeach()
set(hc_plugin_versions "${versions}" PARENT_SCOPE)
