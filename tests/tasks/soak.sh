#!/usr/bin/env bash
# ./dev soak [PART [FILTER]]: the checks that take too long for ./dev test. docs/contributing.md describes the parts.
set -euo pipefail
tasks=$(dirname "$(realpath "$0")")
root=$(realpath "$tasks/../..")
parts=(streams proportion sanitizers threads oclgrind fuzz versions drivers)
filter=${2:-}
status=0
export CK_DEFAULT_TIMEOUT=7200 G_SLICE=always-malloc

# The filter is a regular expression for the names of suites.
is_wanted() {
  [[ $1 =~ $filter ]]
}

# Runs a command with the plugin of a build tree.
in_tree() {
  GST_PLUGIN_PATH=$1/gst GST_REGISTRY=$1/tests/registry.bin "${@:2}"
}

# Runs C suites on the device's own transfer path and on a GPU's, or on the one that CLIMG_STAGING names.
run_suites() {
  local build=$1 suite staging
  shift
  for suite in "$@"; do
    is_wanted "$suite" || continue
    for staging in ${CLIMG_STAGING:-0 1}; do
      echo "$suite, with CLIMG_STAGING=$staging"
      CLIMG_STAGING=$staging in_tree "$build" "$(find "$build/tests" -type f -name "test-$suite")" || status=1
    done
  done
}

run_all_suites() {
  local suites
  mapfile -t suites < <(find "$1/tests" -type f -executable -name 'test-*' -printf '%f\n' | sort | cut -c6-)
  run_suites "$1" "${suites[@]}"
}

run_conformance() {
  CLIMG_BUILD=$1 python -m pytest -q -n auto "${@:2}" "$root/tests/conformance" || status=1
}

# Makes another build tree, with these options.
build_in() {
  [[ -f $1/build.ninja ]] || meson setup "$1" "$root" -Doptimization=1 -Db_lundef=false "${@:2}"
  ninja -C "$1" --quiet -k0
}

# The plugin loads only where a sanitizer's run-time library is, so GStreamer's scanner cannot read it. A suite that
# scanned for itself would inherit the threads and leaks of every other plugin.
scan_plugins() {
  GST_REGISTRY_FORK=no ASAN_OPTIONS=detect_leaks=0 TSAN_OPTIONS=report_bugs=0 \
    in_tree "$1" "$1/tests/api/list-elements" >/dev/null
}

streams() {
  CLIMG_SOAK=1 run_suites "$CLIMG_BUILD" whole-frames churn footprint faults filter-endurance
}

proportion() {
  in_tree "$CLIMG_BUILD" env ${filter:+"CK_RUN_CASE=$filter"} "$CLIMG_BUILD/tests/proportion"
}

sanitizers() {
  local build=$CLIMG_BUILD/sanitizers
  build_in "$build" -Db_sanitize=address,undefined
  scan_plugins "$build"
  export UBSAN_OPTIONS=halt_on_error=1:print_stacktrace=1
  # For NVIDIA's address space, LLVM's signal stack, and the thread-local data of drivers.
  export ASAN_OPTIONS=protect_shadow_gap=0:use_sigaltstack=0:intercept_tls_get_addr=0
  GST_TRACERS=leaks LSAN_OPTIONS=suppressions=$tasks/leak-sanitizer.supp:print_suppressions=0 run_all_suites "$build"
  # Python does not free all that it allocates.
  if is_wanted conformance; then
    ASAN_OPTIONS+=:detect_leaks=0 LD_PRELOAD="$(cc -print-file-name=libasan.so) libstdc++.so.6" \
      run_conformance "$build" --capture=sys
  fi
}

threads() {
  local build=$CLIMG_BUILD/threads
  build_in "$build" -Db_sanitize=thread
  # NVIDIA's decoder library starts threads behind the sanitizer's back, which crashes it, so nvcodec must not load.
  export GST_PLUGIN_SYSTEM_PATH=$build/stock-plugins
  mkdir -p "$GST_PLUGIN_SYSTEM_PATH"
  find "$(pkg-config --variable=pluginsdir gstreamer-1.0)" -name '*.so' ! -name libgstnvcodec.so \
    -exec ln -sft "$GST_PLUGIN_SYSTEM_PATH" {} +
  scan_plugins "$build"
  TSAN_OPTIONS=suppressions=$tasks/thread-sanitizer.supp:halt_on_error=1 \
    run_suites "$build" whole-frames churn chains clbench clcombine clcompositor filter-endurance
}

oclgrind() {
  # Oclgrind lacks the intrinsics that optimising and inlining bring in, and its conversions do not round down.
  local options='-cl-opt-disable -Dalways_inline=noinline -D__builtin_assume(fact)=' lanes shapes
  for lanes in '' 2 4 8 16; do
    options+=" -Dconvert_int${lanes}_rtn(v)=convert_int$lanes(floor(v))"
  done
  export CLIMG_KERNEL_LIST=$CLIMG_BUILD/oclgrind-kernels.txt PYTHONPATH=$tasks:$root/tests:$root/tests/conformance
  : >"$CLIMG_KERNEL_LIST"
  for shapes in ${CLIMG_GPU_SHAPES:-0 1}; do
    # The memory sizes are the least that OpenCL promises.
    CLIMG_GPU_SHAPES=$shapes G_MESSAGES_DEBUG=climg \
      command oclgrind --data-races --check-api --local-mem-size 32768 --constant-mem-size 65536 --num-threads 1 \
      --max-errors 1000000 --build-options "$options" \
      python -m pytest -q -n auto --max-worker-restart 100 -p under_oclgrind -k "$filter" "$root/tests/conformance" ||
      status=1
  done
  [[ $filter ]] || python -m under_oclgrind "$CLIMG_KERNEL_LIST"
}

fuzz() {
  meson test -C "$CLIMG_BUILD" --benchmark --suite fuzz --print-errorlogs ${filter:+"fuzz-$filter"}
}

versions() {
  local packages=$CLIMG_BUILD/newest-packages build=$CLIMG_BUILD/newest
  [[ -d $packages ]] || micromamba create --yes --prefix "$packages" --override-channels --channel conda-forge \
    gstreamer=1.28 gst-plugins-{base,good,bad} pocl-cpu=7.1 zlib
  PKG_CONFIG_PATH=$packages/lib/pkgconfig build_in "$build" -Dwerror=true
  export LD_LIBRARY_PATH=$packages/lib PATH=$PATH:$packages/bin OCL_ICD_VENDORS=$packages/etc/OpenCL/vendors
  "$packages/bin/gst-inspect-1.0" --version
  run_all_suites "$build"
  if is_wanted conformance; then
    run_conformance "$build"
  fi
}

# The filter is the name of one step, and any further one is for that step's cases. See docs/drivers.md.
drivers() {
  local step=$filter cases=$1 tools=${CLIMG_DRIVERS:-$CLIMG_BUILD/drivers} kernels=$CLIMG_BUILD/kernels-for-gpus shapes
  [[ $step =~ ^(intel|groups|rusticl|scratch|)$ ]] || { echo "The steps are: intel groups rusticl scratch" >&2 && exit 2; }
  export PYTHONPATH=$root/tests
  [[ $step == groups ]] || "$root/tests/drivers/install.sh" "$tools"
  if is_wanted intel; then
    for shapes in ${CLIMG_GPU_SHAPES:-0 lean}; do
      CLIMG_GPU_SHAPES=$shapes CLIMG_DEVICE='' OCL_ICD_VENDORS=$tools/intel/vendors LD_LIBRARY_PATH=$tools/intel/lib \
        run_conformance "$CLIMG_BUILD" -k "$cases"
    done
  fi
  if is_wanted groups; then
    # CLBlast chooses its own groups, and reports an error on a device that cannot run them.
    CLIMG_GPU_SHAPES=lean CLIMG_DEVICE=cpu POCL_MAX_WORK_GROUP_SIZE=32 \
      run_conformance "$CLIMG_BUILD" --first-of-each function -k "$cases" --ignore-glob '*/test_gemm.py'
  fi
  if is_wanted rusticl; then
    python -m drivers.rusticl "$cases" || status=1
  fi
  if is_wanted scratch; then
    rm -rf "$kernels" && mkdir "$kernels"
    CLIMG_GPU_SHAPES=lean CLIMG_DEVICE=cpu LD_PRELOAD=$CLIMG_BUILD/tests/drivers/librecord-kernels.so \
      python -m drivers.record "$kernels" "$cases"
    python -m drivers.scratch "$kernels" | tee "$CLIMG_BUILD/scratch.md" || status=1
  fi
}

if [[ $# == 0 ]]; then
  failed=()
  for part in "${parts[@]}"; do
    echo "== $part"
    if [[ $part == oclgrind ]] && ! type -P oclgrind >/dev/null; then
      echo "Skipped: this system has no Oclgrind"
    else
      "$0" "$part" || failed+=("$part")
    fi
  done
  ((${#failed[@]} == 0)) || { echo "Failed: ${failed[*]}" && exit 1; }
elif [[ " ${parts[*]} " == *" $1 "* ]]; then
  "$1" "${3:-}"
  exit $status
else
  echo "The parts are: ${parts[*]}" >&2
  exit 2
fi
