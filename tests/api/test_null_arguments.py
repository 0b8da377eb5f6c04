"""Every call in the public headers gets NULL for each of its pointers in turn. None may crash."""

import re
import subprocess
import tempfile
import unittest
from collections import defaultdict
from pathlib import Path

from project import BUILD, LIBRARIES, functions, headers, pkg_config, run

VALUES = Path(__file__).with_name("null-arguments.h")
TEXT = "".join(text for library in LIBRARIES for text in headers(library).values())
# A comment, and the declarations under it.
PARAGRAPHS = re.findall(r"(?s)(/\*(?:(?!\*/).)*\*/\n)?((?:CLIMG_API [^;]*;\n)+)", TEXT)
INITIALISERS = {struct: macro for macro, struct in re.findall(r"#define (\w+_INIT)[\s\\{]*sizeof\((\w+)\)", TEXT)}


class Parameter:
    def __init__(self, text):
        self.kind, self.stars, self.name, array = re.fullmatch(
            r"\s*(?:const )?(\w+) (\**)(?:const )?\**(\w+)(\[.*\])?", text
        ).groups()
        self.is_pointer = bool(self.stars or array) or self.kind.startswith("cl_")

    def sound_value(self):
        kind = self.kind
        if kind == "GError":
            return "&error"
        if self.stars == "**":
            return "(void *)(void *[1]){0}"
        if re.search(rf"\ba_{kind};", VALUES.read_text()):
            return f"a_{kind}"
        if f" new_{kind}(" in VALUES.read_text():
            return f"({kind}[]){{new_{kind}()}}"
        if kind.startswith(("Gst", "cl_")) or f"typedef struct {kind} {kind};" in TEXT:
            return "NULL"
        if self.is_pointer:
            return f"({'char' if kind == 'void' else kind}[64]){{{INITIALISERS.get(kind, 0)}}}"
        return f"({kind}){{{int(not kind.startswith('Climg'))}}}"


def cases():
    """The call's name and comment, its parameters, and the one to leave out."""
    for comment, declarations in PARAGRAPHS:
        for name, text in re.findall(r"(\w+)\(([^)]*)\);", declarations):
            parameters = [Parameter(part) for part in text.split(",") if part != "void"]
            for absent in parameters:
                if absent.is_pointer and absent.kind != "GError":
                    yield name, comment, parameters, absent


def program():
    lines = [f'#include "{VALUES}"', "int main(void) {", "make_values();"]
    for name, _, parameters, absent in cases():
        arguments = ", ".join("NULL" if parameter is absent else parameter.sound_value() for parameter in parameters)
        lines.append(
            f'TRY("{name} {absent.name}", ({name}({arguments}), {name}({arguments.replace("&error", "NULL")})))'
        )
    return "\n".join([*lines, "}"])


class NullArguments(unittest.TestCase):
    def test_every_call_is_read(self):
        without_pointers = re.findall(r"(\w+)\([^*\[)]*(?:GError \*\*error)?\);", TEXT)
        self.assertLessEqual(set(functions(TEXT)), {name for name, *_ in cases()} | set(without_pointers))

    def test_every_pointer(self):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "calls")
            flags = pkg_config("--cflags", "--libs", *LIBRARIES, "OpenCL")
            search = [f"-Wl,-rpath,{BUILD / place}" for place in LIBRARIES.values()]
            run("cc", "-w", "-rdynamic", "-x", "c", "-", "-o", path, *flags, *search, stdin=program().encode())
            done = subprocess.run(path, stdout=subprocess.PIPE, text=True, timeout=600)
        self.assertEqual(done.returncode, 0, done.stdout[-200:])

        outcomes = defaultdict(list)
        for line in done.stdout.splitlines():
            case, outcome = line.split(": ", 1)
            outcomes[case].append(outcome)
        for name, comment, parameters, absent in cases():
            said = outcomes[f"{name} {absent.name}"]
            with self.subTest(name, absent=absent.name, said=said):
                if name.endswith(("_free", "_unref", "_clear")):
                    self.assertEqual(set(said), {""})
                elif absent.kind in INITIALISERS or re.search(r"NULL|either form", comment):
                    self.assertNotIn("critical from G", "".join(said))
                elif parameters[-1].kind != "GError":
                    self.assertTrue(all(outcome.startswith("critical") for outcome in said))
                else:
                    self.assertTrue(all(said) and "critical" not in "".join(said))
                    # An image may be refused before the next is looked at, whichever of our types it has.
                    self.assertTrue(absent.kind == "ClimgImage" or re.search(f"NULL|no .*{absent.name}", "".join(said)))


if __name__ == "__main__":
    unittest.main()
