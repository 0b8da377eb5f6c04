"""The manual's commands run against an installed copy."""

import os
import re
import shutil
import tempfile
import unittest
from pathlib import Path

from pages import steps
from project import BUILD, PAGES, ROOT, run

# ./dev trial runs these on a clean system, as it does the README's set-up.
INSTALLING = ROOT / "docs/installing.md"


class Installed(unittest.TestCase):
    """The build, installed and then moved, as a package or another prefix would have it."""

    @classmethod
    def setUpClass(cls):
        top = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        run("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", top)
        cls.libdir = next(top.rglob("libclimg-1.0.so.1")).parent
        for description in cls.libdir.glob("pkgconfig/*.pc"):
            description.write_text(description.read_text().replace("prefix=", f"prefix={top}", 1))
        cls.plugin = {"GST_PLUGIN_PATH": str(cls.libdir / "gstreamer-1.0"), "GST_REGISTRY": str(top / "registry")}

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def shell(self, script, folder):
        paths = {"PKG_CONFIG_PATH": self.libdir / "pkgconfig", "LD_LIBRARY_PATH": self.libdir}
        paths = {name: f"{path}:{os.environ.get(name, '')}".strip(":") for name, path in paths.items()}
        return run("bash", "-euo", "pipefail", "-c", script, cwd=folder, **self.plugin, **paths)

    def test_the_plugin_finds_its_own_libraries(self):
        found = run("ldd", self.libdir / "gstreamer-1.0/libgstclimg.so", LD_LIBRARY_PATH="").decode()
        paths = re.findall(r"climg-1.0.so.1 => (\S+)", found)
        self.assertEqual([Path(path).resolve().parent for path in paths], [self.libdir] * 2)

    def test_the_plugin_loads_without_clblast(self):
        self.assertNotIn(b"clblast", run("ldd", self.libdir / "gstreamer-1.0/libgstclimg.so"))

    def test_users_need_none_of_our_build_dependencies(self):
        self.assertEqual(self.shell("pkg-config --print-requires-private climg-1.0", self.folder).strip(), b"")

    def test_the_c_examples_build_as_their_comments_say(self):
        sources = list((ROOT / "examples").glob("*.c"))
        self.assertTrue(sources)
        for source in sources:
            shutil.copy(source, self.folder)
            self.shell(re.search(r"cc \S+\.c \$\(.*?\)", source.read_text())[0], self.folder)

    def test_every_command_runs(self):
        scripts = {}
        for page in set(PAGES) - {INSTALLING}:
            plain = (step.replace("./dev run ", "") for step in steps(page))
            scripts[page] = "".join(step for step in plain if not re.search(r"\./dev |\bsudo ", step))
        self.assertGreater(sum(script.count("gst-launch-1.0") for script in scripts.values()), 30)
        for page, script in sorted(scripts.items()):
            with self.subTest(page.name):
                folder = self.folder / page.stem
                shutil.copytree(ROOT / "examples", folder / "examples")
                self.shell(script, folder)


if __name__ == "__main__":
    unittest.main()
