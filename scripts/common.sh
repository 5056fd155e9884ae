# shellcheck shell=bash
# What the scripts share: installing what is missing, and building. Progress goes to stderr.

set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${CUWEFT_BUILD:-$root/build}
llvm_version=22
conda_llvm=$build/llvm
system_cccl=(libthrust-dev libcub-dev libcu++-dev)

say() { echo "cuweft: $*" >&2; }

fail() {
  say "$@"
  exit 1
}

has() { command -v "$1" >/dev/null; }

as_root() {
  if ((EUID == 0)); then
    "$@"
  elif has sudo; then
    sudo "$@"
  else
    fail "there is no sudo here. As root, run: $*"
  fi
}

# packages_for PURPOSE...: prints "DEBIAN [CONDA]" for each of their rows in the table.
packages_for() {
  awk -v purposes=" $* " 'NF && index(purposes, " " $1 " ") { print $2, $3 }' \
    "$root/scripts/packages.txt"
}

is_installed() { [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null) == installed* ]]; }

apt_offers() { [[ $(LC_ALL=C apt-cache policy "$1" 2>/dev/null) =~ Candidate:\ [0-9] ]]; }

apt_update() {
  [[ ${apt_updated:-} ]] || as_root apt-get -q update >&2 || say "going on with apt's old lists"
  apt_updated=yes
}

apt_install() {
  say "installing $*"
  as_root env DEBIAN_FRONTEND=noninteractive apt-get -q install -y --no-install-recommends "$@" \
    >&2 </dev/null
}

conda_program() { command -v micromamba || command -v mamba || command -v conda; }

# conda_has FOLDER NAME=VERSION
conda_has() { compgen -G "$1/conda-meta/${2/=/-}*.json" >/dev/null; }

# conda_install FOLDER PACKAGE...
conda_install() {
  local verb=create
  [[ -d $1/conda-meta ]] && verb=install
  say "installing ${*:2} from conda-forge"
  "$(conda_program)" "$verb" -y -q -p "$1" --override-channels -c conda-forge "${@:2}" >&2 </dev/null && return
  say "conda-forge could not provide ${*:2}"
  return 1
}

explain_missing_llvm() {
  fail "apt has no LLVM $llvm_version here. Do one of these, and run this script again:
  - add LLVM's own apt repository:
      wget https://apt.llvm.org/llvm.sh && sudo bash llvm.sh $llvm_version
  - or install micromamba, with which this script takes LLVM from conda-forge, without root:
      bash <(curl -L https://micro.mamba.pm/install.sh)"
}

# install_packages PURPOSE...
install_packages() {
  local debian conda missing=() from_apt=() from_conda=()
  if ! has apt-get; then
    [[ -f $build/build.ninja ]] ||
      say "there is no apt here, so install the like of: $(packages_for "$@" | cut -d' ' -f1 | xargs)"
    return
  fi
  while read -r debian conda; do
    is_installed "$debian" || { [[ $conda ]] && conda_has "$conda_llvm" "$conda"; } ||
      missing+=("$debian $conda")
  done < <(packages_for "$@")
  ((${#missing[@]})) || return 0

  apt_update
  while read -r debian conda; do
    if [[ $conda ]] && ! apt_offers "$debian"; then from_conda+=("$conda"); else from_apt+=("$debian"); fi
  done < <(printf '%s\n' "${missing[@]}")
  if ((${#from_conda[@]})); then
    conda_program >/dev/null || explain_missing_llvm
    conda_install "$conda_llvm" "${from_conda[@]}"
  fi
  ((${#from_apt[@]} == 0)) || apt_install "${from_apt[@]}"
}

# Thrust, CUB and libcu++. Programs that use none of them must not be held up by a failure here.
install_cccl() {
  local wanted=cccl=3.0.1 package
  conda_has "$build/cccl" "$wanted" && return
  if conda_program >/dev/null && conda_install "$build/cccl" "$wanted"; then
    package=$(sed -n 's/.*"extracted_package_dir": "\(.*\)".*/\1/p' "$build"/cccl/conda-meta/cccl-*.json)
    cp "$package/info/licenses/LICENSE" "$build/cccl/" || say "CCCL's licence was not found"
    return
  fi
  rm -rf "$build/cccl"
  install_system_cccl
}

install_system_cccl() {
  has apt-get && ! is_installed "${system_cccl[0]}" && apt_offers "${system_cccl[0]}" || return 0
  (apt_install "${system_cccl[@]}") || say "going on without Thrust, CUB and libcu++"
}

# llvm_tool NAME: prints the path of that program of LLVM.
llvm_tool() {
  local candidate
  for candidate in ${CUWEFT_LLVM:+"$CUWEFT_LLVM/bin/$1"} "$1-$llvm_version" "$conda_llvm/bin/$1" "$1"; do
    command -v "$candidate" && return
  done
  fail "cannot find $1 $llvm_version"
}

# configure [CMAKE ARGUMENT...]
configure() {
  local first=() clang llvm
  if [[ ! -f $build/build.ninja ]]; then
    clang=$(llvm_tool clang)
    llvm=$(dirname "$(dirname "$(realpath "$clang")")")
    first=(-G Ninja "-DCMAKE_C_COMPILER=$clang" "-DCMAKE_CXX_COMPILER=$(llvm_tool clang++)"
      "-DLLVM_ROOT=$llvm")
    if [[ -d $llvm/conda-meta ]]; then # Its Clang would not look for the system's libraries.
      first+=(-DCMAKE_{C,CXX}_FLAGS="--no-default-config --gcc-toolchain=/usr")
    fi
    for kind in EXE SHARED MODULE; do first+=("-DCMAKE_${kind}_LINKER_FLAGS=-fuse-ld=lld"); done
  fi
  cmake -S "$root" -B "$build" --log-level=WARNING "${first[@]}" "$@" >&2
}

# Two scripts at once must not both install or build.
exclusively() {
  mkdir -p "$build"
  (
    flock 9
    "$@"
  ) 9>"$build/.lock"
}

build_toolkit() {
  install_packages use build
  install_cccl
  [[ -f $build/build.ninja ]] || configure -DCUWEFT_BUILD_TESTS=OFF
  # Ninja has no way to be silent only when there is nothing to do.
  if [[ ! -f $build/.built ]] || [[ $(find "$root"/{CMakeLists.txt,cmake,include,src} \
    -newer "$build/.built" -print -quit) || ! -x $build/bin/cuweft ]]; then
    say "building cuweft"
    touch "$build/.building"
    ninja -C "$build" toolkit >&2
    mv "$build/.building" "$build/.built"
  fi
}

build_tests() {
  install_packages use build test
  install_cccl
  configure -DCUWEFT_BUILD_TESTS=ON
  ninja -C "$build" >&2
}
