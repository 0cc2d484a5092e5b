# Tells whether hc has a compiler plugin that a given clang can load.
#
# The plugin for one major version of LLVM is the target hc::plugin_<major>. Its property HC_CLANG names the clang that it
# was built for, and HC_SOURCE_HASH changes with its sources. Until it is installed, it also has HC_LLVM_BIN, the folder
# of that clang, and HC_BUILD_STEP, the target that kernel sources wait for.

# Sets <result> to the major versions of LLVM that the plugin's sources support.
function(_hc_supported_llvm_versions result)
  set(${result} 19 22 PARENT_SCOPE)
endfunction()

# Describes the clang behind a command, which may be hipcc. For any other program the first two are empty.
#   clang_name    Its vendor and the version of its binary interface, such as "Debian clang 19.1".
#   clang_major   Its major version.
#   clang_bin     The folder of its LLVM's programs.
#   clang_is_fork Whether a vendor has changed its LLVM, as AMD and Apple do.
function(_hc_describe_clang)
  get_property(text GLOBAL PROPERTY "_hc_version_of_${ARGV}")
  if(NOT text)
    # Given no architecture, hipcc looks for a GPU. Other compilers refuse the flag.
    execute_process(COMMAND ${ARGV} --offload-arch=gfx90a --version OUTPUT_VARIABLE text ERROR_QUIET)
    set_property(GLOBAL PROPERTY "_hc_version_of_${ARGV}" "${text} ")
  endif()
  set(name "")
  set(major "")
  if(text MATCHES "([^\n]*clang) version (([0-9]+)\\.[0-9]+)")
    set(name "${CMAKE_MATCH_1} ${CMAKE_MATCH_2}")
    set(major ${CMAKE_MATCH_3})
  endif()
  string(REGEX MATCH "InstalledDir: ([^\n]*)" ignored "${text}")
  set(clang_bin "${CMAKE_MATCH_1}" PARENT_SCOPE)
  set(clang_name "${name}" PARENT_SCOPE)
  set(clang_major "${major}" PARENT_SCOPE)
  set(clang_is_fork TRUE PARENT_SCOPE)
  if(name MATCHES "^(Debian |Ubuntu )?clang ")
    set(clang_is_fork FALSE PARENT_SCOPE)
  endif()
endfunction()

# Sets `plugin` to the target that the command's clang can load. If there is none, `plugin` is empty, and `mismatch` says
# why and what to do about it.
function(_hc_match_plugin)
  _hc_describe_clang(${ARGV})
  list(JOIN ARGV " " command)
  set(plugin hc::plugin_${clang_major})
  set(problem "is ${clang_name}")
  if(NOT clang_name)
    set(problem "does not run as clang++")
  elseif(TARGET ${plugin})
    get_target_property(built_for ${plugin} HC_CLANG)
    if(built_for STREQUAL clang_name)
      _hc_can_load_plugin(can_load ${plugin} "${clang_bin}")
      if(can_load)
        set(plugin ${plugin} PARENT_SCOPE)
        return()
      endif()
      string(APPEND problem " from another build of LLVM")
    endif()
  endif()
  _hc_advise_on_plugin(advice)
  set(plugin "" PARENT_SCOPE)
  set(mismatch "'${command}' ${problem}, and ${advice}" PARENT_SCOPE)
endfunction()

# Two builds of LLVM can have one name and still differ, so an installed plugin is tried on an empty file. A plugin that
# is yet to be built must belong to the same installation as the clang.
function(_hc_can_load_plugin result plugin clang_bin)
  get_target_property(is_installed ${plugin} IMPORTED)
  if(is_installed)
    get_target_property(file ${plugin} LOCATION)
    get_property(status GLOBAL PROPERTY "_hc_status_of_${file}_in_${clang_bin}")
    if("${status}" STREQUAL "")
      execute_process(COMMAND ${clang_bin}/clang++ -fpass-plugin=${file} -fno-crash-diagnostics -O2 -S -o - -x c++ /dev/null
                      RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
      set_property(GLOBAL PROPERTY "_hc_status_of_${file}_in_${clang_bin}" "${status}")
    endif()
    string(COMPARE EQUAL "${status}" 0 can_load)
  else()
    get_target_property(own_bin ${plugin} HC_LLVM_BIN)
    string(COMPARE EQUAL "${own_bin}" "${clang_bin}" can_load)
  endif()
  set(${result} ${can_load} PARENT_SCOPE)
endfunction()

# Sets <result> to the plugins that there are, and the ways to get one for the clang that was last described.
function(_hc_advise_on_plugin result)
  _hc_supported_llvm_versions(supported)
  set(names "")
  foreach(major ${supported})
    if(TARGET hc::plugin_${major})
      get_target_property(name hc::plugin_${major} HC_CLANG)
      list(APPEND names "${name}")
      set(usable ${major})
    endif()
  endforeach()

  if(names)
    list(JOIN names " and " names)
    string(CONCAT advice "hc has its compiler plugin only for ${names}. Use clang++-${usable} "
                         "(Debian: apt-get install clang-${usable}).")
  else()
    set(advice "this hc was built without its compiler plugin.")
  endif()
  if(clang_major IN_LIST supported AND NOT clang_is_fork)
    string(APPEND advice " To get a plugin for this clang, install its LLVM's headers (Debian: llvm-${clang_major}-dev) "
                         "and build hc with -DHC_PLUGIN_VERSIONS=${clang_major}.")
  else()
    list(GET supported 0 oldest)
    list(JOIN supported " and " supported)
    string(APPEND advice " hc builds the plugin for LLVM ${supported}, but not for a vendor's fork, if it finds clang and "
                         "LLVM's headers (Debian: clang-${oldest} llvm-${oldest}-dev).")
  endif()
  set(${result} "${advice}" PARENT_SCOPE)
endfunction()
