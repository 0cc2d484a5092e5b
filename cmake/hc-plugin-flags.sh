# shellcheck shell=bash
# shellcheck disable=SC2034 # the launchers that source this file use its variables
# Removes from `words` the definition by which CMake asks for hc's plugin. Sets `plugin_flags` to clang's flags for the
# plugin, or to none if the definition was absent. They go before the project's flags, so that its own -Rpass-missed wins.
take_plugin_request() {
  local word file='' others=()
  for word in "${words[@]}"; do
    if [[ $word == -DHC_DETAIL_LOAD_PLUGIN=* ]]; then file=${word#*:}; else others+=("$word"); fi
  done
  words=("${others[@]}")
  plugin_flags=()
  [[ $file ]] || return 0
  # ccache hashes the flag and not the file that it names. A relative path lets it serve another build folder.
  plugin_flags=("-fpass-plugin=${file/#"$PWD/"/./}" -DHC_DETAIL_PLUGIN -Rpass-missed=hc-fibers)
  export CCACHE_EXTRAFILES=${CCACHE_EXTRAFILES:+$CCACHE_EXTRAFILES:}$file
}
