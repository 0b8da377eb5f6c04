#!/usr/bin/env bash
# ./dev package: one Debian package with the plugin, the libraries, their headers, the Python package, the manual and
# the examples; and a wheel.
set -euo pipefail
umask 022
root=$(realpath "$(dirname "$0")/..")
output=$(realpath -m "$1")
build=$output/package
tree=$build/debian/gst-climg
libdir=lib/$(dpkg-architecture -qDEB_HOST_MULTIARCH)

[[ -f $build/build.ninja ]] ||
  meson setup "$build" "$root" --prefix=/usr --libdir="$libdir" -Dtests=disabled -Dvkfft=enabled -Dclblast=enabled \
    -Dpython=true -Dpython.purelibdir=/usr/lib/python3/dist-packages >&2
rm -rf "$build/debian"
meson install -C "$build" --quiet --strip --destdir "$tree" >&2
mkdir -p "$tree/DEBIAN" "$tree/usr/share/doc/gst-climg"
tar -C "$root" -c --exclude=__pycache__ --exclude=meson.build README.md COPYING docs examples |
  tar -C "$tree/usr/share/doc/gst-climg" -x --no-same-permissions
ln -s COPYING "$tree/usr/share/doc/gst-climg/copyright"

cd "$build"
version=$(python3 -c 'import json, sys; print(json.load(sys.stdin)["version"])' <meson-info/intro-projectinfo.json)
echo 'activate-noawait ldconfig' >"$tree/DEBIAN/triggers"
echo "gst-climg ($version) unstable; urgency=medium

  * Built by ./dev package.

 -- The gst-climg developers <>  $(date -R)" >debian/changelog
cat >debian/control <<'CONTROL'
Source: gst-climg
Section: video
Priority: optional
Maintainer: The gst-climg developers

Package: gst-climg
Architecture: any
Depends: ${shlibs:Depends}, libpng16-16, libtiff6, libzip4 | libzip5
Recommends: pocl-opencl-icd | opencl-icd, gstreamer1.0-plugins-base, gstreamer1.0-tools, libpangocairo-1.0-0
Suggests: python3-numpy, python3-gi, gir1.2-gstreamer-1.0, libclblast1, libgstreamer-plugins-base1.0-dev, ocl-icd-opencl-dev
Description: OpenCL video filters for GStreamer
 Blurs, warps, lens correction, colour conversion, statistics and more, on any
 OpenCL device. Holds the plugin, libclimg and libgstreamer-climg with their
 headers, the Python package climg, the manual and the examples.
CONTROL
# The ICD loader is among the libraries that this finds. Those that are loaded with dlopen() are named above.
dpkg-shlibdeps -l"$tree/usr/$libdir" "$tree/usr/$libdir"/{*.so.[0-9],gstreamer-1.0/*.so} >&2
dpkg-gencontrol -P"$tree"
dpkg-deb --root-owner-group --build "$tree" "$output" >&2

python3 -m venv "$output/wheel/venv"
"$output/wheel/venv/bin/pip" wheel --quiet --no-deps --wheel-dir "$output" --config-settings=build-dir="$output/wheel/build" "$root" >&2
echo "$output"/climg-"$version"-*.whl
echo "$output/gst-climg_${version}_$(dpkg --print-architecture).deb"
