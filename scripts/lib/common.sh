# shellcheck shell=bash
# What the project's scripts share. Nothing here reads standard input or writes to standard output, and the working
# folder stays the caller's.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)
build=${TESSERA_BUILD_DIR:-$root/build}

say() { echo "$*" >&2; }

# Exit code 1 is kept for comparisons that fail.
die() {
  say "${0##*/}: error: $*"
  exit 2
}

as_root() {
  if ((EUID == 0)); then
    "$@"
  else
    command -v sudo >/dev/null || die "this needs root, and there is no sudo: $*"
    sudo "$@"
  fi
}

# quietly COMMAND...: shows the command's output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1 </dev/null) && return
  say "$output"
  return 1
}

# Prints TESSERA_LLVM, or else the oldest version of LLVM that the system offers and that knows enough of C++20. The
# oldest, since each new one formats a little differently and adds checks.
llvm_version() {
  offered() { apt-cache pkgnames clang-tidy- | sed 's/.*-//' | sort -n | awk '$1 >= 16 && !seen++'; }
  [[ -n ${TESSERA_LLVM:-$(offered)} ]] || as_root apt-get update -qq >&2 </dev/null || true
  grep . <<<"${TESSERA_LLVM:-$(offered)}" || die "the system offers no LLVM of version 16 or later"
}

# install_packages PURPOSE...: installs what is missing of those lines of packages.txt. On a system that has no apt,
# CMake says what it cannot find.
install_packages() {
  command -v apt-get >/dev/null || return 0
  local purpose line package wanted=() missing=() installed
  while read -r purpose line; do
    [[ " $* " == *" $purpose "* ]] || continue
    if [[ $line == *LLVM* ]]; then line=${line//LLVM/$(llvm_version)}; fi
    read -r -a wanted <<<"${wanted[*]} $line"
  done <"$root/scripts/packages.txt"
  installed=$(dpkg-query --show --showformat=' ${Package}=${db:Status-Status} ' "${wanted[@]}" 2>/dev/null) || true
  for package in "${wanted[@]}"; do
    [[ $installed == *" $package=installed "* ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  say "Installing ${missing[*]}"
  # One source that cannot be reached need not matter: installing tells.
  as_root apt-get update -qq >&2 </dev/null || true
  quietly as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
    -o DPkg::Lock::Timeout=300 "${missing[@]}" || die "cannot install ${missing[*]}"
}

is_configured() {
  [[ -f $1/build.ninja || -f $1/Makefile ]] && grep -qxF "CMAKE_HOME_DIRECTORY:INTERNAL=$root" "$1/CMakeCache.txt" 2>/dev/null
}

# configure FOLDER [CMAKE_ARGUMENT...]: a build folder keeps the generator and the settings that it already has.
configure() {
  local folder=$1 generator=()
  shift
  if ! is_configured "$folder"; then
    # What a failed attempt left, or what came along when the checkout was moved.
    rm -rf "$folder/CMakeCache.txt" "$folder/CMakeFiles"
    if command -v ninja >/dev/null; then generator=(-G Ninja); fi
  fi
  quietly cmake -S "$root" -B "$folder" "${generator[@]}" "$@" || die "cannot configure $folder"
}

# compile FOLDER [TARGET...]: a first build shows its progress on a terminal.
compile() {
  local folder=$1
  shift
  local command=(cmake --build "$folder" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --target "${@:-all}")
  if [[ ! -x $folder/tessera && -t 2 ]]; then
    "${command[@]}" >&2 </dev/null
  else
    quietly "${command[@]}"
  fi || die "the build in $folder failed"
}

# locked COMMAND...: scripts that start at the same time take turns at installing and building.
locked() {
  mkdir -p "$build" || die "cannot make $build"
  (
    flock 9
    "$@"
  ) 9<"$build"
}

# Brings $build/tessera up to date.
build_program() {
  install_packages build
  [[ -x $build/tessera ]] || say "Building Tessera in $build"
  is_configured "$build" || configure "$build"
  compile "$build" tessera_cli
}

# Prints a SIMD target that this processor runs, for a build that needs only one.
one_simd_target() {
  if [[ $(uname -m) == aarch64 ]]; then
    echo NEON
  elif grep -qw avx2 /proc/cpuinfo; then
    echo AVX2
  else
    echo SCALAR
  fi
}
