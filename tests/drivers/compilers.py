"""The compilers for GPUs that are not here. Each says how much memory a kernel needs beyond its registers."""

import os
import re
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from support.binding import BUILD

TOOLS = Path(os.environ.get("CLIMG_DRIVERS", BUILD / "drivers"))  # which install.sh fills
IN_DEBIAN_13, IN_UNSTABLE = (
    [str(Path(__file__).with_name("in-debian.sh")), f"{TOOLS}/debian-{release}"] for release in ("13", "unstable")
)
# Kernels test their compile-time constants with && and ||.
EXPECTED_WARNING = "with constant operand"


class BuildError(Exception):
    pass


@dataclass
class Kernel:
    """A file that record-kernels.c wrote."""

    path: Path
    entry: str
    options: list[str]

    @classmethod
    def read(cls, path: Path) -> "Kernel":
        _, entry, *options = path.read_text().partition("\n")[0].split()
        return cls(path, entry, [option for option in options if option != "-w"])


@dataclass
class Report:
    scratch_bytes: int  # for each work-item, spilled registers included
    warnings: list[str]


def run(*command: str | Path) -> tuple[str, list[str]]:
    """The command's output, and the warnings in its log."""
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    log = done.stdout + done.stderr
    if done.returncode:
        raise BuildError("\n".join(re.findall(r".*error.*", log)[:5]) or log[-1000:])
    return done.stdout, [line for line in re.findall(r".*warning: .*", log) if EXPECTED_WARNING not in line]


def with_clang(kernel: Kernel) -> Report:
    """As ROCm builds for a Radeon RX 6800."""
    libraries = TOOLS / "debian-13/usr/lib/llvm-17/lib/clang/17/amdgcn/bitcode"
    target = ["--target=amdgcn-amd-amdhsa", "-mcpu=gfx1030", f"--rocm-device-lib-path={libraries}"]
    options = [*kernel.options, "-D__OPENCL_VERSION__=200"]
    code, warnings = run("clang-19", *target, *options, "-O3", "-S", "-o", "-", kernel.path)
    body, size = re.findall(rf"(?s)\n{kernel.entry}:(.*?); ScratchSize: (\d+)", code)[0]
    # It also reserves room for scalar registers that it then spills to lanes of vector ones, and not to memory.
    return Report(int(size) if re.search(r"\b(buffer|scratch)_store", body) else 0, warnings)


def with_ocloc(kernel: Kernel) -> Report:
    """As Intel's driver builds for Iris Xe. It gives scratch memory to a thread, which runs several items."""
    with tempfile.TemporaryDirectory(dir=BUILD) as folder:
        _, warnings = run(
            *(*IN_UNSTABLE, "ocloc", "compile"),
            *("-device", "tgllp", "--format", "zebin", "-file", kernel.path, "-output", "kernel", "-out_dir", folder),
            *("-options", " ".join(kernel.options)),
        )
        notes = next(Path(folder).glob("*.bin")).read_text("latin-1")
    own = re.findall(rf"(?s)\n  - name: +{kernel.entry}\n(.*?)\n(?:  - name|\S)", notes)[0]
    sizes = re.findall(r"(?s)- type: +(?:scratch|global)\n.*?size: +(\d+)", own)
    return Report(sum(map(int, sizes)) // int(re.findall(r"simd_size: +(\d+)", own)[0]), warnings)


def with_rusticl(kernel: Kernel) -> Report:
    """Mesa's shim stands in for the kernel driver of a Radeon RX 6800."""
    shim = "/usr/lib/x86_64-linux-gnu/libamdgpu_noop_drm_shim.so"
    size, _ = run(
        *(*IN_DEBIAN_13, "env", "RUSTICL_ENABLE=radeonsi", "AMDGPU_GPU_ID=NAVI21", f"LD_PRELOAD={shim}"),
        *(BUILD / "tests/drivers/private-memory", kernel.path, kernel.entry),
        " ".join([*kernel.options, "-DRUSTICL=1"]),
    )
    return Report(int(size), [])


COMPILERS: dict[str, Callable[[Kernel], Report]] = {"clang": with_clang, "ocloc": with_ocloc, "rusticl": with_rusticl}
