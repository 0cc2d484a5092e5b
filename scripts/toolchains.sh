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

# open_debian <architecture> <suite>...
# Defines `apt`, an apt-get that knows only those suites and takes nothing for installed, and enters the folder that it
# downloads to. Call it in a subshell.
open_debian() {
  local mirror
  mirror=$(apt-get indextargets --format "\$(REPO_URI)" 'Origin: Debian' 'Label: Debian' 2>/dev/null | head -n 1)
  [[ $mirror ]] || return
  architecture=$1
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  mkdir -p "$work/lists/partial" "$work/archives/partial"
  printf "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror %s main\n" "${@:2}" >"$work/sources.list"
  : >"$work/status"
  apt() {
    apt-get -qq -o Dir::Etc::sourcelist="$work/sources.list" -o Dir::Etc::sourceparts=- -o Dir::Cache="$work" \
      -o Dir::State::lists="$work/lists" -o Dir::State::status="$work/status" -o APT::Sandbox::User="$(id -un)" \
      -o APT::Architecture="$architecture" -o APT::Architectures="$architecture" -o Debug::NoLocking=1 "$@" >&2
  }
  cd "$work/archives" && apt update
}

# unpack_rocm <version> <major version of HIP> <suite>...
# Unpacks HIP and rocPRIM from the first of those Debian suites that has that version, with every library that HIP
# loads. The suites' versions move, so one that worked may stop working.
unpack_rocm() (
  local prefix=$cache/rocm-$1 suite package
  [[ ! -f $prefix/complete ]] || return 0
  open_debian amd64 sid experimental || return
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

# Unpacks the libraries that hc and its tests need, as this release of Debian builds them for 64-bit Arm.
unpack_arm_libraries() (
  local prefix=$cache/arm64 package
  [[ ! -f $prefix/complete ]] || return 0
  say "Unpacking Debian's libraries for arm64 into $prefix"
  open_debian arm64 "$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)" &&
    apt -y --download-only --no-install-recommends install libboost-context-dev libhwloc-dev libhwy-dev libgtest-dev \
      nlohmann-json3-dev libeigen3-dev rapidjson-dev || return
  # The cross compiler has its own C and C++ libraries.
  rm -f {libc6,libc-,libgcc,libstdc++,linux-libc}*.deb
  for package in *.deb; do dpkg-deb --extract "$package" "$prefix" || return; done
  # The compiler searches this folder only in its own root.
  cp -r "$prefix"/usr/include/aarch64-linux-gnu/* "$prefix/usr/include" && touch "$prefix/complete"
)

# Unpacks LLVM 19's libc++ and OpenMP, because installing them would remove any other version, and builds GoogleTest.
unpack_libcxx() (
  local prefix=$cache/libc++ package
  [[ ! -f $prefix/complete ]] || return 0
  say "Unpacking libc++ into $prefix, and building GoogleTest with it"
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  cd "$work" && apt-get -qq -o APT::Sandbox::User="$(id -un)" download libc++{,abi}{1-19,-19-dev} libunwind-19{,-dev} \
    libomp{5-19,-19-dev} || return
  for package in *.deb; do dpkg-deb --extract "$package" "$prefix" || return; done
  {
    cmake -S /usr/src/googletest -B gtest -G Ninja -DCMAKE_INSTALL_PREFIX="$prefix/gtest" \
      -DCMAKE_POSITION_INDEPENDENT_CODE=ON -DBUILD_GMOCK=OFF && cmake --build gtest --target install
  } >&2 && touch "$prefix/complete"
)

use_libcxx() {
  need_packages "${plugin_packages[@]}" googletest
  local prefix=$cache/libc++
  local libraries=$prefix/usr/lib/llvm-19/lib
  export CC=clang-19 CXX=clang++-19
  export CXXFLAGS="-stdlib++-isystem$libraries/../include/c++/v1 -idirafter$libraries/clang/19/include"
  export LDFLAGS="-stdlib=libc++ -L$libraries -Wl,--disable-new-dtags,-rpath=$libraries"
  unpack_libcxx || fail "could not download libc++, or build GoogleTest with it"
  # The distribution's MPI and ROOT are built for libstdc++, and gfortran does not know the flags.
  options=(-DGTest_ROOT="$prefix/gtest" -DHC_BUILD_{MPI,ROOT,FORTRAN}"=OFF")
}

use_emulated_arm() {
  need_packages g++-aarch64-linux-gnu qemu-user
  unpack_arm_libraries || fail "could not download Debian's libraries for arm64"
  export HC_ARM_LIBRARIES=$cache/arm64
  consumer_options=(--toolchain "$root/scripts/arm/toolchain.cmake")
  options=("${consumer_options[@]}" -DHC_BUILD_{MPI,ROOT,FORTRAN}"=OFF" -DHC_REQUIRE_OPTIONAL=OFF)
}

# fall_back <what is missing> <preset>
fall_back() {
  warn_loudly "WARNING: $1 COULD NOT BE DOWNLOADED, AND hc WAS NOT CHECKED WITH IT." \
    "The check falls back to the '$2' build, with the version that this machine has."
  use_toolchain "$2"
}

check_toolchain_name() {
  local names='cpu|gcc|clang-22|libc++|static|arm|asan|tsan|amd|nvidia|rocm-7|rocm-6.4|cuda-13|cuda-12.4'
  [[ "|$names|" == *"|$1|"* ]] || fail "expected one of ${names//|/, }, and got '$1'"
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
    static)
      use_toolchain cpu
      build=$root/build/static
      options+=(-DHC_BUILD_STATIC=ON)
      ;;
    libc++) preset=cpu && use_libcxx ;;
    arm) preset=cpu && use_emulated_arm ;;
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
