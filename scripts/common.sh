# shellcheck shell=bash
# shellcheck disable=SC2034 # the scripts that source this file use its variables
# What the scripts share: installing packages, finding a GPU and building a preset.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/hc

# These let ccache serve one build folder, or one clone, from what another has compiled, precompiled headers included.
export CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1 CCACHE_SLOPPINESS=pch_defines,time_macros CCACHE_COMPILERCHECK=content
# On a miss ccache then reads the compiler's own list of headers, and does not preprocess the file first.
export CCACHE_DEPEND=1

build_packages=(g++ cmake ninja-build ccache libboost-context-dev libhwloc-dev libhwy-dev rapidjson-dev)
example_packages=(pkg-config libpng-dev libturbojpeg0-dev libexif-dev libeigen3-dev)
test_packages=(libgtest-dev nlohmann-json3-dev libeigen3-dev libx11-dev python3 gdb)
bench_packages=(libbenchmark-dev libtbb-dev ocl-icd-opencl-dev pocl-opencl-icd)
plugin_packages=(clang-19 llvm-19-dev llvm-19-tools)
mpi_packages=(libopenmpi-dev openmpi-bin)
# Large, so only CI installs them. Without them their parts are skipped.
optional_packages=("${mpi_packages[@]}" chromium clang-22 llvm-22-dev llvm-22-tools doxygen gfortran)

say() { printf '%s\n' "$*" >&2; }

fail() {
  say "${0##*/}: $*"
  exit 1
}

# step <command>... Runs it under a heading, and says how long it took.
step() {
  local start=$SECONDS
  echo "==== $*"
  "$@"
  echo "==== $* took $((SECONDS - start)) s"
}

# warn_loudly <line>... A long run calls repeat_warnings at its end, where the warnings are seen.
warn_loudly() {
  local rule=################################################################################
  mkdir -p "$root/build"
  { echo "$rule" && printf '## %s\n' "$@" && echo "$rule"; } | tee -a "$root/build/warnings" >&2
}

repeat_warnings() { [[ ! -f $root/build/warnings ]] || cat "$root/build/warnings" >&2; }

is_installed() {
  [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null) == installed* ]]
}

# Installs those of the Debian or Ubuntu packages that are missing, and says so first.
need_packages() {
  command -v dpkg-query >/dev/null || {
    say "This is not Debian or Ubuntu. Assuming that the equivalents of these are installed: $*"
    return
  }
  local package missing=() as_root=()
  for package; do is_installed "$package" || missing+=("$package"); done
  ((${#missing[@]})) || return 0

  say "Installing with apt-get: ${missing[*]}"
  if ((EUID != 0)); then
    command -v sudo >/dev/null || fail "that needs root, and there is no sudo"
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq >&2 || say "apt-get update failed; going on with the lists that are here."
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends -o DPkg::Lock::Timeout=900 "${missing[@]}" >/dev/null ||
    fail "could not install ${missing[*]}"
}

# Sets `plugin_options` to what sends kernel sources to clang with hc's plugin. Older distributions have no clang 19.
offer_plugin() {
  plugin_options=(-DHC_CPU_COMPILER=clang++-19)
  if [[ -n ${CI:-} ]]; then
    need_packages "${plugin_packages[@]}"
  elif ! (need_packages "${plugin_packages[@]}") || ! command -v clang++-19 >/dev/null; then
    say "Going on without clang 19, so kernels with barriers will run on fibers."
    plugin_options=(-DHC_CPU_COMPILER=)
  fi
}

# The tests of the mdspan conversions are skipped without it, and only conda-forge has it.
offer_mdspan() {
  if [[ ! -d $cache/mdspan ]] && command -v micromamba >/dev/null; then
    say "Installing from conda-forge into $cache/mdspan: mdspan"
    micromamba create -q -y -p "$cache/mdspan" -c conda-forge mdspan >&2 || say "That failed; going on without it."
  fi
  export CMAKE_PREFIX_PATH=${CMAKE_PREFIX_PATH:+$CMAKE_PREFIX_PATH:}$cache/mdspan
}

# Sets `python_options` to what a build needs to find the packages of hc::python and <hc/dlpack.hpp>, and
# `python_flags` to their headers. Debian 12 has no nanobind and too old a DLPack, so those two are conda-forge's.
offer_python() {
  local prefix=$cache/python
  python_options=()
  python_flags=()
  if [[ ! -d $prefix/nanobind ]] && command -v micromamba >/dev/null; then
    say "Installing from conda-forge into $prefix: nanobind dlpack"
    micromamba create -q -y -p "$prefix" --override-channels -c conda-forge --no-deps 'nanobind>=2.12,<3' 'dlpack=1' >&2 ||
      rm -rf "$prefix"
  fi
  if [[ ! -d $prefix/nanobind ]]; then
    [[ -z ${CI:-} ]] || fail "hc::python needs nanobind and dlpack, and micromamba is absent or could not install them"
    say "Going on without nanobind and DLPack, so hc::python may be skipped. See docs/python.md."
    return
  fi
  need_packages python3-dev python3-numpy
  python_options=(-DPython_EXECUTABLE=/usr/bin/python3 -Dnanobind_DIR="$prefix/nanobind/cmake"
    -DHC_DLPACK_INCLUDE_DIR="$prefix/include")
  python_flags=("-isystem$prefix/include" "-isystem$prefix/nanobind/include"
    "-isystem$(/usr/bin/python3 -c 'import sysconfig; print(sysconfig.get_path("include"))')")
}

# Sets `root_options` to what a build needs to find the ROOT in the cache. It is large, so only CI installs it.
# Its prefix stays off CMAKE_PREFIX_PATH, because it holds other copies of GoogleTest, zlib and Boost.
offer_root() {
  local prefix=$cache/root
  root_options=()
  if [[ ! -f $prefix/cmake/ROOTConfig.cmake && -n ${CI:-} ]] && command -v micromamba >/dev/null; then
    say "Installing from conda-forge into $prefix: root_base (a download of 640 MB)"
    micromamba create -q -y -p "$prefix" --override-channels -c conda-forge 'root_base>=6.40' >&2 || rm -rf "$prefix"
  fi
  [[ ! -f $prefix/cmake/ROOTConfig.cmake ]] || root_options=(-DROOT_DIR="$prefix/cmake")
}

# has_root <build folder>
has_root() { grep -q 'interop/root/' "$1/compile_commands.json"; }

# report_missing_root <what was left out>
report_missing_root() {
  if [[ -z ${CI:-} ]]; then
    say "ROOT was not found, so hc::root was not $1. See docs/root.md."
    return
  fi
  warn_loudly "WARNING: ROOT IS MISSING, AND hc::root WAS NOT ${1^^}." \
    "micromamba is absent, or could not install conda-forge's root_base."
}

# Sets `preset` to the build for the best accelerator present, and installs its compiler.
choose_preset() {
  preset=cpu
  if nvidia-smi --list-gpus 2>/dev/null | grep -q '^GPU'; then
    if need_nvcc; then
      preset=nvidia
    else
      say "There is an NVIDIA GPU, but nvcc 12.4 or later is neither installed nor on offer. Building for the CPU."
    fi
  elif [[ -e /dev/kfd ]]; then
    need_hipcc
    preset=amd
  fi
}

# configure <preset> [cmake arguments]... Quiet unless it fails.
configure() {
  local output options=(-DCMAKE_CXX_COMPILER_LAUNCHER=ccache)
  [[ -z ${CI:-} ]] || options+=(-DHC_WARNINGS_AS_ERRORS=ON -DHC_REQUIRE_OPTIONAL=ON)
  output=$(cd "$root" && cmake --preset "$1" "${options[@]}" "${@:2}" 2>&1) || {
    say "$output"
    fail "could not configure the $1 build"
  }
}

# shellcheck source=scripts/toolchains.sh
source "$root/scripts/toolchains.sh"
