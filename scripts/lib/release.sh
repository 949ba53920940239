# shellcheck shell=bash
# The release that this checkout is held against. Its source and builds are kept outside the checkout, since they never
# change. Source this after common.sh.

release_commit=6a4022a0ebc45d44c0a0d9786594ac470b1acbe2
release_cache=${XDG_CACHE_HOME:-$HOME/.cache}/tessera/release-${release_commit:0:7}
release_source=$release_cache/source

# with_release_cache COMMAND...: checkouts take turns at the cache.
with_release_cache() {
  mkdir -p "$release_cache" || die "cannot make $release_cache"
  (
    flock 9
    "$@"
  ) 9<"$release_cache"
}

unpack_release() {
  [[ ! -d $release_source ]] || return 0
  install_packages ci
  # shellcheck disable=SC2154 # common.sh sets it.
  local git=(git -C "$root")
  "${git[@]}" cat-file -e "$release_commit" 2>/dev/null || quietly "${git[@]}" fetch origin "$release_commit" ||
    die "this checkout lacks the release's commit, $release_commit; in a shallow clone, run: git fetch --unshallow"
  rm -rf "$release_source.part" && mkdir "$release_source.part"
  "${git[@]}" archive "$release_commit" | tar --extract --directory "$release_source.part" ||
    die "cannot unpack the release"
  mv "$release_source.part" "$release_source"
}

# build_release KIND: brings $release_cache/KIND/tessera into being. `optimised` is the release as users build it.
# `quick` draws the same pixels, and is quicker to build.
build_release() {
  local folder=$release_cache/$1 settings=()
  unpack_release
  [[ ! -f $folder/finished ]] || return 0
  install_packages build release
  if [[ $1 == quick ]]; then settings=("-DCMAKE_CXX_FLAGS_RELEASE=-O1 -DNDEBUG"); fi
  say "Building the release in $folder"
  quietly cmake -S "$release_source" -B "$folder" -G Ninja "${settings[@]}" || die "cannot configure $folder"
  compile "$folder" tessera_cli
  touch "$folder/finished"
}
