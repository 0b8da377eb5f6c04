#!/usr/bin/env python3
"""Turn an OpenCL C file into a ClimgSource: embed.py KERNELS PUBLIC_HEADERS INPUT OUTPUT DEPFILE.

- Includes are resolved here, because drivers' caches can miss a change to a header.
- Including a public header, as <climg/image.h>, defines the constants of its enumerations.
- Every function, type and enumerator gets PREFIX, and every macro is undefined at the end. A file can so share a
  program with a user's code, or with another file; see lib/core/kernel-text.c.
"""

import re
import sys
from pathlib import Path

PREFIX = "climg__"
STRING = r'"(?:\\.|[^"\\\n])*"'
DECLARATIONS = [
    r"^(?:INLINE|KERNEL|PART)\b[^(;{]*?(\w+)\(",
    r"^DEFINE_\w+\((\w+)",
    r"^\} (\w+);",
    r"^typedef [^{;]*?(\w+)(?:\[[^;]*\])?;",
    r"^constant [^=;(]*?(\w+)(?:\[[^=;]*\])? =",
]


def without_comments(text: str) -> str:
    """Lines keep their numbers."""
    text = re.sub(rf"({STRING})|/\*.*?\*/", lambda m: m[1] or "\n" * m[0].count("\n") or " ", text, flags=re.DOTALL)
    return re.sub(r"(?m) +$", "", text)


def enumerations(text: str) -> list[list[tuple[str, str]]]:
    """The names and any values in each."""
    bodies = re.findall(r"(?m)^(?:typedef )?enum \{([^}]*)\}", text)
    return [re.findall(r"(\w+)(?: = ([^,]+?))?\s*(?:,|$)", body) for body in bodies]


def constants_of(header: str) -> str:
    """As macros, so that #if can test them."""
    lines = []
    for members in enumerations(header):
        following = "0"
        for name, value in members:
            lines.append(f"#define {name} ({value or following})\n")
            following = f"{name} + 1"
    return "".join(lines)


def expand(roots: dict[str, Path], path: Path, seen: list[Path]) -> str:
    """The file's text with each include replaced, the first time it is met."""
    if path in seen:
        return ""
    seen.append(path)
    source = without_comments(path.read_text(encoding="utf-8"))
    if path.is_relative_to(roots["<"]):
        return constants_of(source)
    name = path.relative_to(roots['"']).as_posix()
    text = f'#line 1 "{name}"\n'
    for number, line in enumerate(source.splitlines(), 1):
        if include := re.fullmatch(r'#include ("|<(?=climg/))(.+)[>"]', line):
            line = f'{expand(roots, roots[include[1]] / include[2], seen)}#line {number + 1} "{name}"'
        text += ("" if line == "#pragma once" else line) + "\n"
    return text


def name_value_types(part: re.Match[str]) -> str:
    """The kernel that calls a PART declares its values with these types. A macro NAME holds one of NAME_TYPE."""
    parameters = [" ".join(parameter.split()) for parameter in part[2].split(",")]
    values = [p for p in parameters if not re.search(r"\)$|\btile_index$|\bgroup_memory\b", p)]
    types = [re.sub(r"(restrict )?\w+$", "", value) or f"{value}_TYPE " for value in values]
    return "".join(f"typedef {kind}{PREFIX}{part[1]}_value_{i}; " for i, kind in enumerate(types)) + part[0]


def in_own_scope(text: str) -> str:
    plain = re.sub(r" __attribute__\(\(.*?\)\)+", "", text)
    names = {name for pattern in DECLARATIONS for name in re.findall(pattern, plain, re.MULTILINE)}
    names |= {name for members in enumerations(text) for name, _ in members}
    names = {name for name in names if not name.startswith("climg_")}
    text = re.sub(r"(?m)^PART (\w+)\(([^{]*)\)$", name_value_types, text)
    # An image's name is pasted into those of the host's constants, and so stays as it is.
    kept = rf"{STRING}|\b(?:IMAGE|IMAGE_ARG|DEPTH_OF|CHANNELS_OF)\(\w+\)"
    text = re.sub(rf"{kept}|\w+", lambda word: PREFIX * (word[0] in names) + word[0], text)
    macros = dict.fromkeys(re.findall(r"(?m)^#define (\w+)", text))
    return text + "".join(f"#undef {macro}\n" for macro in macros)


def main() -> None:
    kernels, headers, source, output, depfile = (Path(argument).resolve() for argument in sys.argv[1:])
    files: list[Path] = []
    text = expand({'"': kernels, "<": headers}, source, files)
    files.append(Path(__file__).resolve())
    flags = [str(int(mark in text)) for mark in ("\nPART ", "} group_memory;")]
    symbol = "climg_" + source.name.replace("-", "_").replace(".", "_")
    output.write_text(
        '#include "core/launch.h"\n'
        f"static const unsigned char text[] = {{{','.join(map(str, in_own_scope(text).encode()))},0}};\n"
        f'const ClimgSource {symbol} = {{"{source.name}", (const char *)text, {", ".join(flags)}}};\n'
    )
    depfile.write_text(f"{sys.argv[4]}: " + " ".join(str(file).replace(" ", "\\ ") for file in files) + "\n")


if __name__ == "__main__":
    main()
