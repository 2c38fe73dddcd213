# shellcheck shell=bash
# What the scripts here and .ci/run share: packages, the build, and a Vulkan device.
# Each step does nothing when its result is already there.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
deps=$PWD/build/deps

build_packages=(cmake ninja-build clang-22 lld-22 libclang-22-dev llvm-22-dev libzstd-dev zlib1g-dev
  libvulkan1 glslang-tools spirv-tools libspirv-cross-c-shared-dev libcli11-dev libfmt-dev nlohmann-json3-dev
  libxxhash-dev ocl-icd-opencl-dev libpng-dev libgl-dev libegl-dev libopengl-dev libx11-dev)
test_packages=(libgtest-dev libgmock-dev libvulkan-dev vulkan-validationlayers clang-15 llvm-spirv-15
  pocl-opencl-icd dpkg-dev file make groff-base xvfb xauth
  clblast-tests darktable ffmpeg hashcat openssl python3-mako python3-pyopencl)
# Debian 12's are too old or absent. Scoria uses only their headers, which work on any system.
debian13_headers=(libvulkan-dev libvulkan-volk-dev libvulkan-memory-allocator-dev spirv-headers opencl-c-headers)
# Vulkan and GL must come from one build of Mesa to share memory.
mesa_packages=(mesa-vulkan-drivers libegl-mesa0 libglx-mesa0 libgl1-mesa-dri)

say() { printf '==> %s\n' "$*" >&2; }

die() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

as_root() {
  if ((EUID == 0)); then
    "$@"
  else
    command -v sudo >/dev/null || die "this needs root or sudo: $*"
    sudo "$@"
  fi
}

apt_as_root() {
  as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -y --no-install-recommends -oDpkg::Use-Pty=0 "$@"
}

lists_are_fresh=
update_lists() {
  [[ -n $lists_are_fresh ]] || apt_as_root update
  lists_are_fresh=yes
}

install_packages() {
  command -v apt-get >/dev/null || die "this set-up is for Debian; docs/building.md lists what to install elsewhere"
  local package missing=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) =~ (^|$'\n')installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  say "Installing ${missing[*]}"
  update_lists
  apt_as_root install --no-remove "${missing[@]}"
}

# debian_mirror SUITE: the address that apt already uses for it, or else for this release.
debian_mirror() {
  local codename
  for codename in "$1" "$(release_name)"; do
    # shellcheck disable=SC2016 # apt expands it.
    apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' "Codename: $codename"
  done | sed -n 1p
}

release_name() { sed -n 's/^VERSION_CODENAME=//p' /etc/os-release; }

private_apt=()
# private_sources SUITE...: adds to private_apt the options with which apt sees only these suites, and keeps its
# lists in the folder $scratch. The system's sources stay as they are.
private_sources() {
  local mirror suite
  [[ -n $(debian_mirror "$1") ]] || update_lists
  mkdir -p "$scratch/lists/partial" "$scratch/archives/partial"
  for suite; do
    mirror=$(debian_mirror "$suite")
    [[ -n $mirror ]] || die "apt's sources name no Debian mirror for $(release_name)"
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main"
  done >"$scratch/sources.list"
  private_apt+=(-oDir::Etc::SourceList="$scratch/sources.list" -oDir::Etc::SourceParts=-
    -oDir::State::Lists="$scratch/lists" -oDir::Cache="$scratch" -oAPT::Sandbox::User=root)
  apt-get -qq "${private_apt[@]}" --error-on=any update
}

# unpack_into_deps SUITE PACKAGE...: without installing them. With an empty SUITE, from the system's sources.
unpack_into_deps() (
  suite=$1
  shift
  missing=()
  for package; do
    [[ -e $deps/usr/share/doc/$package ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  say "Unpacking ${missing[*]} into build/deps"
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  if [[ -n $suite ]]; then
    private_sources "$suite"
  else
    apt-cache show "${missing[@]}" &>/dev/null || update_lists
  fi
  mkdir -p "$deps"
  cd "$scratch"
  apt-get -qq "${private_apt[@]}" -oDir::State::status=/dev/null -oDir::Cache="$scratch" \
    -oAPT::Sandbox::User=root download "${missing[@]}"
  for archive in ./*.deb; do dpkg-deb --extract "$archive" "$deps"; done
)

# Debian 12's own lavapipe ends long loops early, so Scoria does not offer it.
install_mesa() (
  backports=$(release_name)-backports
  say "Scoria can use no Vulkan device here. Mesa from $backports has one that runs on the CPU."
  if [[ -t 0 ]]; then
    read -r -p "Install ${mesa_packages[*]}? This upgrades the system's graphics drivers. [y/N] " answer
    [[ $answer == [yY]* ]] || die "there is no device to run on"
  fi
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  private_sources "$(release_name)" "$backports"
  apt_as_root "${private_apt[@]}" --no-remove -t "$backports" install "${mesa_packages[@]}"
)

# prepare PACKAGE...: all that a build needs, and these.
prepare() {
  install_packages "${build_packages[@]}" "$@"
  unpack_into_deps trixie "${debian13_headers[@]}"
  # Installing it would remove the libclc that the system's Mesa uses.
  unpack_into_deps "" libclc-22
}

# configure ON|OFF: with the tests or without them.
configure() {
  if [[ $1 == ON ]]; then prepare "${test_packages[@]}"; else prepare; fi
  if [[ ! -e build/build.ninja ]] || ! grep -qx "SCORIA_TESTS:BOOL=$1" build/CMakeCache.txt; then
    cmake --preset release -DSCORIA_TESTS="$1"
  fi
}

# configure_sanitizer asan|tsan: in a folder of that name under build/.
configure_sanitizer() {
  configure ON
  install_packages libclang-rt-22-dev
  [[ -e build/$1/build.ninja ]] || cmake --preset "$1"
}

# build [TARGET...]: then makes sure that there is a device.
build() {
  say "Building in build/"
  ninja -C build "$@"
  if ! build/bin/scoria info >/dev/null; then
    install_mesa
    build/bin/scoria info || die "there is still no usable Vulkan device"
  fi
}
