#!/usr/bin/env bash
# ./dev trial [FILTER]: what a new user does, on clean Debian 12 and 13. FILTER is for the README's ./dev test.
# CLIMG_RELEASE names one release, such as trixie.
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
filter=${1:-}
if [[ -z ${CLIMG_RELEASE:-} ]]; then
  for release in bookworm trixie; do
    CLIMG_RELEASE=$release "$0" "$@"
  done
  exit
fi
work=$(mktemp -d)
trap 'rm -rf --one-file-system "$work"' EXIT

# inside SYSTEM USER: runs standard input there. The mounts and processes end with it.
inside() {
  local system=$work/$1
  cat >"$system/steps.sh"
  # shellcheck disable=SC2016 # for the inner shell
  unshare --mount --pid --fork sh -ec '
    mount --bind "$0" "$0"
    mount -t proc proc "$0/proc"
    mount -t sysfs -o ro sysfs "$0/sys"
    exec env -i /usr/sbin/chroot "$0" /usr/sbin/runuser --login "$1" --session-command "bash -eux /steps.sh"' "$system" "$2" </dev/null
}

commands_of() {
  python3 -B "$root/tests/api/pages.py" "$root/$1"
}

debootstrap --variant=minbase "$CLIMG_RELEASE" "$work/builder"
# A machine behind a proxy has authorities of its own, which pip needs.
[[ ! -d /usr/local/share/ca-certificates ]] || cp -rL /usr/local/share/ca-certificates "$work/builder/usr/local/share"
cp -a "$work/builder" "$work/user"

git -c safe.directory='*' -C "$root" bundle create "$work/builder/gst-climg.bundle" HEAD
inside builder root <<'STEPS'
apt-get update -qq
apt-get install -qq --no-install-recommends ca-certificates git sudo
useradd --create-home newcomer
echo 'newcomer ALL=(ALL) NOPASSWD: ALL' >/etc/sudoers.d/newcomer
STEPS
inside builder newcomer <<STEPS
git clone --quiet /gst-climg.bundle gst-climg
cd gst-climg
$(commands_of README.md | sed "s|^./dev test|& $filter|")
$(commands_of docs/installing.md)
STEPS

cp "$work"/builder/home/newcomer/gst-climg/build/*.deb "$work/user"
mkdir "$work/user/root/tests"
cp -r "$root/tests/api" "$work/user/root/tests"
inside user root <<'STEPS'
apt-get update -qq
apt-get install -qq /*.deb
gst-launch-1.0 videotestsrc num-buffers=30 ! clblur ! fakesink

apt-get install -qq --no-install-recommends gcc libgstreamer-plugins-base1.0-dev ocl-icd-opencl-dev python3-{gi,numpy} \
  gir1.2-gst-rtsp-server-1.0 gstreamer1.0-{plugins-good,plugins-bad,plugins-ugly,libav,rtsp,x}
python3 -c 'import climg, numpy; print(climg.blur(numpy.eye(3, dtype="float32")))'
cp -r /usr/share/doc/gst-climg/examples .
mkdir -p build/examples
cd examples
for source in *.c; do
  eval "$(grep -o 'cc .*\.c $([^)]*)' "$source") -o ../build/examples/${source%.c}"
done
python3 ../tests/api/test_examples.py -v
STEPS
echo "The trial passed on $CLIMG_RELEASE"
