"""Loading the C libraries so that a process has one copy of each, which the GStreamer plugin shares."""

import ctypes as ct
import os
from pathlib import Path

_SITE = Path(__file__).resolve().parents[1]
# Where a wheel keeps the libraries, and the two places that a build tree does.
FOLDERS = [_SITE / ".climg.mesonpy.libs", _SITE.parent, _SITE.parent.parent]


def load(soname: str) -> ct.CDLL:
    """The copy that is loaded already, or else the package's own, or else the system's.

    The dynamic linker goes by soname, so a plugin that is loaded later gets this copy too.
    """
    try:
        return ct.CDLL(soname, os.RTLD_NOLOAD)
    except OSError:
        return ct.CDLL(next((str(folder / soname) for folder in FOLDERS if (folder / soname).exists()), soname))
