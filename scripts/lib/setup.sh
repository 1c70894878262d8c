# shellcheck shell=bash
# Sourced by the other scripts: installs Debian packages and builds. Prints only to standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)
build_dir=$root/build

# install_packages NAME...: installs those that are missing.
install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    echo "heed: this is not Debian; make sure the equivalents of these are installed: $*" >&2
    return
  fi
  local installed package missing=() as_root=()
  installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' "$@" 2>/dev/null || true)
  for package in "$@"; do
    [[ $'\n'$installed$'\n' == *$'\n'"installed $package"$'\n'* ]] || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  if [ "$(id -u)" -ne 0 ]; then
    if ! command -v sudo >/dev/null; then
      echo "heed: packages are missing. As root, run: apt-get install ${missing[*]}" >&2
      return 1
    fi
    as_root=(sudo)
  fi
  echo "heed: installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq >&2 </dev/null
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 </dev/null
}

# install_group NAME: installs the packages listed in scripts/packages/NAME.
install_group() {
  local packages
  mapfile -t packages <"$root/scripts/packages/$1"
  install_packages "${packages[@]}"
}

# quietly COMMAND...: shows the command's output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1 </dev/null) || {
    printf '%s\n' "$output" >&2
    return 1
  }
}

configure() {
  install_group build
  [ -f "$build_dir/build.ninja" ] || quietly cmake -S "$root" -B "$build_dir" -G Ninja
}

# include_server: adds heed-server to the build, which leaves it out while its packages are missing.
include_server() {
  install_group server
  configure
  grep -q heed-server "$build_dir/build.ninja" || quietly cmake "$build_dir"
}

# build TARGET...
build() {
  configure
  if [ -x "$build_dir/heed" ]; then
    quietly ninja -C "$build_dir" "$@"
  else
    echo "heed: building; the first time takes a few minutes" >&2
    ninja -C "$build_dir" "$@" >&2 </dev/null
  fi
}
