"""Each public header compiles alone, as C and as C++, with nothing but the flags of its pkg-config file."""

import re
import unittest

from project import LIBRARIES, functions, headers, pkg_config, run

WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]


def use_of(name, text):
    """A source file that includes the header and expands its initialisers."""
    lines = ["#define CL_TARGET_OPENCL_VERSION 120", f"#include <{name}>", "typedef int not_empty;"]
    for macro, struct in re.findall(r"#define (\w+_INIT)[\s\\{]*sizeof\((\w+)\)", text):
        lines.append(f"{struct} a_{struct} = {macro};")
    return "\n".join(lines) + "\n"


class Headers(unittest.TestCase):
    def compile_each(self, command, more=lambda text: ""):
        for library in LIBRARIES:
            flags = pkg_config("--cflags", library)
            self.assertTrue(headers(library))
            for name, text in headers(library).items():
                with self.subTest(name):
                    source = use_of(name, text) + more(text)
                    run(*command, *WARNINGS, *flags, "-fsyntax-only", "-", stdin=source.encode())

    def test_c(self):
        self.compile_each(["cc", "-x", "c", "-std=c11"])

    def test_cpp(self):
        # The second declaration is an error unless the first had C linkage too.
        self.compile_each(
            ["c++", "-x", "c++", "-std=c++11"],
            lambda text: "".join(f'extern "C" decltype({name}) {name};\n' for name in functions(text)),
        )


if __name__ == "__main__":
    unittest.main()
