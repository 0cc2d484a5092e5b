# shellcheck shell=bash
# shellcheck disable=SC2034,SC2154 # common.sh sources this file, and shares its variables
# Finds or downloads the toolchains that hc is checked with. Downloads go to the cache, and are never installed.

need_hipcc() {
  [[ -x ${ROCM_PATH:-/opt/rocm}/bin/hipcc ]] || need_packages hipcc libamdhip64-dev rocm-device-libs librocprim-dev
}

# has_nvcc <pattern for its release>
has_nvcc() { [[ $(nvcc --version 2>/dev/null) =~ release\ ($1), ]]; }

# find_nvcc <pattern for its release> <folder in the cache> <conda-forge's cuda-version>
# Puts such an nvcc on the PATH: one that is installed, else conda-forge's.
find_nvcc() {
  local prefix=$cache/$2 folder
  has_nvcc "$1" && return
  for folder in "${CUDA_HOME:-/usr/local/cuda}/bin" "$prefix/bin"; do
    PATH=$folder:$PATH has_nvcc "$1" && export PATH=$folder:$PATH && return
  done
  command -v micromamba >/dev/null || return
  # Clang's CUDA mode includes a header of cuRAND.
  local packages=("cuda-version=$3" cuda-nvcc-tools cuda-nvcc-dev_linux-64 cuda-cudart-dev cuda-cccl libcurand-dev)
  say "Installing from conda-forge into $prefix: ${packages[*]}"
  micromamba create -q -y -p "$prefix" --override-channels -c conda-forge "${packages[@]}" >&2 &&
    export PATH=$prefix/bin:$PATH
}

# Any nvcc that can compile hc. The distribution's comes last, because it is usually the oldest.
need_nvcc() {
  local usable='12\.[4-9]|1[3-9]\.[0-9]+'
  find_nvcc "$usable" cuda 13 && return
  [[ $(apt-cache policy nvidia-cuda-toolkit 2>/dev/null) =~ Candidate:\ ($usable)\. ]] || return
  need_packages nvidia-cuda-toolkit
}

# unpack_rocm <version> <major version of HIP> <suite>...
# Unpacks HIP and rocPRIM from the first of those Debian suites that has that version, with every library that HIP
# loads. The suites' versions move, so one that worked may stop working.
unpack_rocm() (
  local prefix=$cache/rocm-$1 mirror suite package work
  [[ ! -f $prefix/complete ]] || return 0
  mirror=$(apt-get indextargets --format "\$(REPO_URI)" 'Origin: Debian' 'Label: Debian' 2>/dev/null | head -n 1)
  [[ $mirror ]] || return
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  mkdir -p "$work/lists/partial" "$work/archives/partial"
  printf "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror %s main\n" \
    sid experimental >"$work/sources.list"
  : >"$work/status"
  apt() {
    apt-get -qq -o Dir::Etc::sourcelist="$work/sources.list" -o Dir::Etc::sourceparts=- -o Dir::Cache="$work" \
      -o Dir::State::lists="$work/lists" -o Dir::State::status="$work/status" -o APT::Sandbox::User="$(id -un)" \
      -o Debug::NoLocking=1 "$@" >&2
  }
  cd "$work/archives" && apt update || return
  for suite in "${@:3}"; do
    [[ $(apt --print-uris download "libamdhip64-dev/$suite" 2>&1) == *"libamdhip64-dev_$1."* ]] || continue
    say "Unpacking ROCm $1 from Debian's $suite into $prefix"
    apt -y -t "$suite" --download-only --no-install-recommends install "libamdhip64-$2" &&
      apt download {libamdhip64-dev,librocprim-dev}"/$suite" || return
    (($2 < 7)) || apt -t "$suite" download rocm-device-libs-22 || return
    for package in *.deb; do dpkg-deb --extract "$package" "$prefix" || return; done
    # Debian has no device libraries for ROCm 6 and clang 19.
    (($2 >= 7)) || {
      micromamba create -q -y -p "$work/conda" --override-channels -c conda-forge --no-deps "rocm-device-libs=$1" >&2 &&
        cp -rL "$(find "$work/conda" -type d -name amdgcn | head -n 1)" "$prefix/usr"
    } || return
    touch "$prefix/complete"
    return
  done
  return 1
)

# use_unpacked_rocm <version> <clang's version>
use_unpacked_rocm() {
  need_packages "clang-$2" "lld-$2" "clang-tools-$2" "llvm-$2-dev"
  export ROCM_PATH=$cache/rocm-$1/usr
  # Its HIP needs a later C library than this machine may have, so programs load the one that came with it.
  local libraries=$ROCM_PATH/lib/x86_64-linux-gnu
  export LDFLAGS="-Wl,--allow-shlib-undefined,--disable-new-dtags,-rpath=$libraries"
  LDFLAGS+=",--dynamic-linker=$libraries/ld-linux-x86-64.so.2"
  consumer_options=(-DHC_GPU_COMPILER="clang++-$2")
  options=("${consumer_options[@]}" -DHC_GPU_ARCHITECTURES=gfx942)
}

# fall_back <what is missing> <preset>
fall_back() {
  warn_loudly "WARNING: $1 COULD NOT BE DOWNLOADED, AND hc WAS NOT CHECKED WITH IT." \
    "The check falls back to the '$2' build, with the version that this machine has."
  use_toolchain "$2"
}

check_toolchain_name() {
  local names='cpu|gcc|clang-22|asan|tsan|amd|nvidia|rocm-7|rocm-6.4|cuda-13|cuda-12.4'
  [[ $1 =~ ^($names)$ ]] || fail "expected one of ${names//|/, }, and got '$1'"
}

# use_toolchain <name>
# Sets `preset`, the folder `build`, the CMake `options` for hc and `consumer_options` for a project that uses it, and
# the environment. Call it in a subshell. `amd` and `nvidia` are the machine's own.
use_toolchain() {
  check_toolchain_name "$1"
  preset=$1
  build=$root/build/$1
  options=()
  consumer_options=()
  case $1 in
    cpu)
      offer_plugin
      options=("${plugin_options[@]}")
      [[ -z ${CI:-} ]] || options+=('-DHC_PLUGIN_VERSIONS=19;22')
      ;;
    gcc)
      preset=cpu
      options=(-DCMAKE_CXX_COMPILER=g++ -DHC_PLUGIN_VERSIONS=none)
      ;;
    clang-22)
      preset=cpu
      need_packages clang-22 llvm-22-dev llvm-22-tools
      options=(-DHC_CPU_COMPILER=clang++-22)
      ;;
    rocm-7)
      preset=amd
      if unpack_rocm 7 7 sid experimental; then use_unpacked_rocm 7 22; else fall_back "ROCm 7" amd; fi
      ;;
    rocm-6.4)
      preset=amd
      if unpack_rocm 6.4 6 sid; then use_unpacked_rocm 6.4 19; else fall_back "ROCm 6.4" amd; fi
      ;;
    amd)
      need_hipcc
      # The second compiler of a GPU build. What needs it is skipped without it, so only CI installs it.
      [[ -z ${CI:-} ]] || need_packages clang-19 lld-19 clang-tools-19
      ;;
    cuda-13) preset=nvidia && { find_nvcc '13\.[0-9]+' cuda 13 || fall_back "CUDA 13" nvidia; } ;;
    cuda-12.4) preset=nvidia && { find_nvcc '12\.4' cuda-12.4 12.4 || fall_back "CUDA 12.4" nvidia; } ;;
    nvidia) need_nvcc || fail "nvcc 12.4 or later is neither installed nor on offer" ;;
  esac
  [[ $preset != nvidia || -z ${CI:-} ]] || need_packages clang-22
  [[ $preset != @(amd|nvidia) || -z ${CI:-} ]] || need_packages clangd-22
}
