#!/usr/bin/env bash
# in-debian.sh SYSTEM COMMAND...: runs a command in a system that debootstrap made, with no driver but Rusticl.
# The build tree is at the same path there. The mounts end with the command.
set -euo pipefail
((EUID == 0)) || exec sudo --preserve-env "$0" "$@"
export OCL_ICD_VENDORS=/etc/OpenCL/vendors/rusticl.icd GST_REGISTRY=/tmp/registry.bin
# shellcheck disable=SC2016 # for the inner shell
exec unshare --mount sh -ec '
  mkdir -p "$0$CLIMG_BUILD"
  mount --bind "$CLIMG_BUILD" "$0$CLIMG_BUILD"
  mount -t proc proc "$0/proc"
  exec /usr/sbin/chroot "$0" "$@"' "$@"
