"""./dev test [all | FILTER]: runs the C suites and the Python ones, and adds up their results.

With no argument it runs the quick tier, whose rules are in docs/contributing.md.
"""

import json
import os
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

TESTS = Path(__file__).resolve().parents[1]
BUILD = Path(os.environ["CLIMG_BUILD"])
# What a machine without a GPU would never run otherwise.
AS_ON_A_GPU = {"CLIMG_GPU_SHAPES": "1", "CLIMG_STAGING": "1"}
# The meson suites that the quick tier leaves out.
SLOW_SUITES = {"gst-climg:slow", "gst-climg:fuzz"}


def count_program(output: str, result: str) -> Counter[str]:
    """By case for gst-check, GLib's TAP and unittest, and otherwise as one."""
    counts = Counter(passed=len(re.findall(r"(?m)^ok \d+|\.\.\. ok$", output)), skipped=output.count("... skipped"))
    for checks, failures, errors in re.findall(r"Checks: (\d+), Failures: (\d+), Errors: (\d+)", output):
        failed = int(failures) + int(errors)
        counts.update(passed=int(checks) - failed, failed=failed)
    outcome = {"OK": "passed", "SKIP": "skipped"}.get(result, "failed")
    counts[outcome] = max(counts[outcome], 1)
    return counts


def run_meson(word: str, quick: bool) -> Counter[str]:
    listed = json.loads(subprocess.check_output(["meson", "introspect", "--tests", BUILD]))
    names = [test["name"] for test in listed if word in test["name"] and not (quick and SLOW_SUITES & {*test["suite"]})]
    if not names:
        return Counter()
    log = BUILD / "meson-logs/testlog.json"
    log.unlink(missing_ok=True)
    subprocess.run(["meson", "test", "-C", BUILD, "--no-rebuild", "--print-errorlogs", *names])
    results = [json.loads(line) for line in log.read_text().splitlines()]
    counts = Counter(failed=len(names) - len(results))
    for result in results:
        counts += count_program(result["stdout"] + result.get("stderr", ""), result["result"])
    return counts


def run_pytest(word: str, *arguments: str, **variables: str) -> Counter[str]:
    log = BUILD / "pytest.xml"
    log.unlink(missing_ok=True)
    command = [sys.executable, "-m", "pytest", "-q", "-rs", "-n", "auto", "--dist=worksteal", f"--junitxml={log}"]
    status = subprocess.run(
        [*command, "-k", word, *arguments, "conformance"], cwd=TESTS, env=os.environ | variables
    ).returncode
    suite = ElementTree.parse(log).getroot()[0]
    total, skipped, failures, errors = (int(suite.attrib[name]) for name in ("tests", "skipped", "failures", "errors"))
    broke = status not in (0, 5)  # 5: the filter left no test
    return Counter(passed=total - skipped - failures - errors, skipped=skipped, failed=max(failures + errors, broke))


def main() -> int:
    quick = len(sys.argv) == 1
    word = "" if quick or sys.argv[1] == "all" else sys.argv[1]
    os.environ["CLIMG_QUICK_TESTS"] = str(int(quick))
    # Python goes first: each process that builds a kernel pays for starting PoCL's compiler, and C tests fork.
    counts = run_pytest(word, *(["--first-of-each=function"] if quick else []))
    counts += run_meson(word, quick)
    counts += run_pytest(word, *(["--first-of-each=file"] if quick else []), **AS_ON_A_GPU)
    if quick:
        print("That was the quick tier. ./dev test all runs every test.")
    if counts["skipped"]:
        print(f"{counts['skipped']} skipped")
    print(f"{counts['passed']} passed, {counts['failed']} failed")
    return int(counts["failed"] > 0 or counts["passed"] == 0)


if __name__ == "__main__":
    sys.exit(main())
