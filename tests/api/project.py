"""Where the sources and the build are, and what they declare and export."""

import os
import re
import shlex
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("CLIMG_BUILD", ROOT / "build"))
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# Each library's pkg-config name, and its folder in the build.
LIBRARIES = {"climg-1.0": "lib", "gstreamer-climg-1.0": "."}
INCLUDES = {"climg-1.0": ROOT / "lib/include", "gstreamer-climg-1.0": ROOT / "gst/library/include"}


def headers(library: str) -> dict[str, str]:
    """The text of each public header, by the name under which it is included."""
    folder = INCLUDES[library]
    return {path.relative_to(folder).as_posix(): path.read_text() for path in sorted(folder.rglob("*.h"))}


def functions(header_text: str) -> list[str]:
    return re.findall(r"^CLIMG_API [^(]*?(\w+)\(", header_text, re.MULTILINE)


def run(*command: str | Path, stdin: bytes = b"", cwd: Path | None = None, **variables: str) -> bytes:
    """The command's standard output. It must succeed."""
    done = subprocess.run(command, input=stdin, cwd=cwd, env=os.environ | variables, capture_output=True, timeout=600)
    assert done.returncode == 0, f"{command} gave {done.returncode}: {done.stderr.decode(errors='replace')}"
    return done.stdout


def pkg_config(*arguments: str) -> list[str]:
    """Flags for the libraries as they are in the build folder."""
    search = f"{BUILD / 'meson-uninstalled'}:{os.environ.get('PKG_CONFIG_PATH', '')}"
    return shlex.split(run("pkg-config", *arguments, PKG_CONFIG_PATH=search).decode())


def exported(path: Path) -> set[str]:
    lines = run("nm", "--dynamic", "--defined-only", path).decode().splitlines()
    # Linkers and sanitizers add names of their own, which begin with an underscore.
    return {name for line in lines if not (name := line.split()[-1]).startswith("_")}
