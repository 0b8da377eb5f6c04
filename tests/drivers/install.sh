#!/usr/bin/env bash
# install.sh FOLDER: puts other drivers and compilers there, where the system's own programs do not find them.
set -euo pipefail
folder=$(realpath -m "$1")
mkdir -p "$folder"

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# make_debian NAME RELEASE: a minimal system, in which standard input is then run.
make_debian() {
  local system=$folder/$1
  [[ ! -f $system.done ]] || return 0
  as_root debootstrap --variant=minbase "$2" "$system" >/dev/null </dev/null
  as_root env DEBIAN_FRONTEND=noninteractive chroot "$system" sh -ec "$(cat)" >/dev/null
  touch "$system.done"
}

# Intel's CPU runtime. Its own ICD loader would hide the system's.
if [[ ! -f $folder/intel/vendors/intel.icd ]]; then
  pip install --quiet --no-deps --prefix "$folder/intel" intel-opencl-rt intel-cmplr-lib-rt tbb tcmlib umf
  rm -f "$folder"/intel/lib/libOpenCL.so*
  mkdir -p "$folder/intel/vendors"
  echo "$folder/intel/lib/libintelocl.so" >"$folder/intel/vendors/intel.icd"
fi

# Debian 13 has no ocloc, and Debian 12's leaves loops rolled that later ones unroll. Unstable's index expires in a
# week, so a mirror's snapshot of it is taken on its signature alone.
make_debian debian-unstable trixie <<'STEPS'
sed -i s/trixie/unstable/ /etc/apt/sources.list
apt-get update -qq -o Acquire::Check-Valid-Until=false
apt-get install -qq -o Acquire::Check-Valid-Until=false --no-install-recommends intel-ocloc intel-opencl-icd
STEPS

# Before Mesa 26, Rusticl does not report all of a kernel's scratch memory.
make_debian debian-13 trixie <<'STEPS'
sed 's/trixie/trixie-backports/' /etc/apt/sources.list >/etc/apt/sources.list.d/backports.list
apt-get update -qq
apt-get install -qq --no-install-recommends gstreamer1.0-tools gstreamer1.0-plugins-base libyaml-0-2 \
  libpangocairo-1.0-0 rocm-device-libs-17
apt-get install -qq --no-install-recommends -t trixie-backports mesa-opencl-icd mesa-drm-shim
STEPS
