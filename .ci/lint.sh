#!/usr/bin/env bash
# ./dev lint: formatting, and a linter for each language.
set -euo pipefail
cd "$(dirname "$0")/.."

tracked() {
  git ls-files -z --cached --others --exclude-standard "$@"
}

tracked '*.c' '*.h' '*.cl' | xargs -0 clang-format --dry-run --Werror
tracked dev .ci/run '*.sh' | xargs -0 shellcheck
ruff format --quiet --check
ruff check --quiet
tracked '*.py' ':!tests/conformance' ':!tests/support' ':!*/test_*' ':!*/conftest.py' ':!lib/python/climg' |
  xargs -0 mypy "$CLIMG_BUILD/lib/python/climg"
tracked '*.c' | xargs -0 -P "$(nproc)" -n 8 clang-tidy -p "$CLIMG_BUILD" --quiet 2>&1 | { grep -v 'warnings\? generated' || true; }
