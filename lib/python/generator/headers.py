"""What libclimg's public headers declare. They are read as the project formats them, and not as any C."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

COMMENT = r"/\*(?:[^*]|\*(?!/))*\*/"
ITEM = re.compile(
    rf"(?P<comment>{COMMENT})"
    r"|(?P<blank>\n\n)"
    r"|#define CLIMG_(?P<macro>\w+) (?P<text>[^\n]*)"
    rf"|typedef (?P<compound>enum|struct) \{{(?P<body>(?:{COMMENT}|[^}}])*)\}} Climg(?P<name>\w+);"
    r"|typedef struct \w+ Climg(?P<opaque>\w+);"
    r"|typedef \w+ \**\(\*Climg(?P<callback>\w+)\)[^;]*;"
    r"|^CLIMG_API (?P<head>[^(]*)\((?P<arguments>[^)]*)\);",
    re.MULTILINE,
)
C_NAMES = {"true": True, "false": False, "NULL": 0, "sizeof": lambda _: 0}


@dataclass
class Variable:
    """An argument, a result or a field. Its names have no Climg prefix."""

    type: str
    name: str
    const: bool = False
    stars: int = 0
    lengths: tuple[int, ...] = ()
    doc: str = ""


@dataclass
class Enum:
    members: dict[str, int]
    docs: dict[str, str]

    def nick(self, member: str) -> str:
        """The member without the words that all members start with, as GStreamer would spell it."""
        columns = list(zip(*(name.split("_")[:-1] for name in self.members), strict=False))
        shared = next((i for i, words in enumerate(columns) if len(set(words)) > 1), len(columns))
        return "-".join(member.split("_")[shared:]).lower()


@dataclass
class Struct:
    fields: list[Variable]
    doc: str
    initial: tuple[Any, ...] = ()

    @property
    def is_versioned(self) -> bool:
        """Whether it starts with its own size."""
        return (self.fields[0].type, self.fields[0].name) == ("gsize", "size")


@dataclass
class Function:
    name: str
    result: Variable
    arguments: list[Variable]
    doc: str
    previous: str  # the function above it, which its comment may build on


@dataclass
class Headers:
    constants: dict[str, int | float] = field(default_factory=dict)
    enums: dict[str, Enum] = field(default_factory=dict)
    structs: dict[str, Struct] = field(default_factory=dict)
    opaque: dict[str, str] = field(default_factory=dict)  # the comment on each
    callbacks: set[str] = field(default_factory=set)
    functions: dict[str, Function] = field(default_factory=dict)
    paths: list[Path] = field(default_factory=list)
    initializers: dict[str, tuple[Any, ...]] = field(default_factory=dict)

    def read(self, path: Path) -> None:
        """Reads a header, after those that it includes."""
        if path in self.paths:
            return
        self.paths.append(path)
        text = re.sub(r"\s*\\\n\s*", " ", path.read_text(encoding="utf-8"))
        for included in re.findall(r"#include <climg/(.*)>", text):
            self.read(path.with_name(included))
        doc = previous = ""
        for item in ITEM.finditer(text):
            if item["comment"] or item["blank"]:
                doc = prose(item["comment"] or "")
            elif item["macro"]:
                self.add_macro(item["macro"], re.sub(COMMENT, "", item["text"]).strip())
            elif item["compound"] == "enum":
                self.add_enum(item["name"], item["body"])
            elif item["compound"]:
                fields = [each for line in statements(item["body"], ";") for each in self.variables(*line)]
                self.structs[item["name"]] = Struct(fields, doc)
            elif item["opaque"]:
                self.opaque[item["opaque"]] = doc
            elif item["callback"]:
                self.callbacks.add(item["callback"])
            else:
                result = self.variables(item["head"])[0]
                texts = [] if item["arguments"] == "void" else item["arguments"].split(",")
                name = result.name.removeprefix("climg_")
                self.functions[name] = Function(name, result, [self.variables(t)[0] for t in texts], doc, previous)
                previous = name

    def evaluate(self, expression: str) -> Any:
        """Constant expressions are written alike in C and Python, once braces are tuples and numbers have no suffix."""
        expression = re.sub(r"sizeof\(\w+\)", "0", expression).replace("CLIMG_", "")
        expression = re.sub(r"(?<![\w.])(\d*\.\d+|\d+\.)[fF]\b|\b(\d+|0x[\dA-F]+)[uU]\b", r"\1\2", expression)
        expression = re.sub(r",?\s*\}", ",)", expression).replace("{", "(")
        return eval(expression, {"__builtins__": {}}, C_NAMES | self.constants | self.initializers)

    def add_macro(self, name: str, text: str) -> None:
        if name.endswith("_INIT"):
            self.initializers[name] = self.evaluate(text)
            sized = re.match(r"\{\s*sizeof\(Climg(\w+)\)", text)
            struct = sized[1] if sized else name.removesuffix("_INIT").title().replace("_", "")
            self.structs[struct].initial = self.initializers[name]
        elif re.match(r"\(?-?\d", text):
            self.constants[name] = self.evaluate(text)

    def add_enum(self, name: str, body: str) -> None:
        enum, value = Enum({}, {}), -1
        for text, doc in statements(body, ","):
            member, _, given = text.removeprefix("CLIMG_").partition(" = ")
            value = self.evaluate(given) if given else value + 1
            self.constants[member] = enum.members[member] = value
            enum.docs[member] = doc
        self.enums[name] = enum

    def variables(self, text: str, doc: str = "") -> list[Variable]:
        """One for each name in a declaration such as `const int a, *b, c[4]`."""
        kind, names = re.sub(r"\bconst\b", "", text).split(maxsplit=1)
        return [
            Variable(
                kind.removeprefix("Climg"),
                name,
                text.strip().startswith("const "),
                stars.count("*"),
                tuple(self.evaluate(length) for length in re.findall(r"\[(.*?)\]", lengths)),
                doc,
            )
            for stars, name, lengths in re.findall(r"([*\s]*)(\w+)((?:\[.*?\])*)", names)
        ]


def prose(comment: str) -> str:
    """A comment's paragraphs, each on one line."""
    if "clang-format" in comment:
        return ""
    text = re.sub(r"(?m)^ *\* ?", "", comment[2:-2])
    return "\n\n".join(" ".join(paragraph.split()) for paragraph in text.split("\n\n"))


def statements(body: str, end: str) -> list[tuple[str, str]]:
    """The members between a pair of braces, each with the comments above and beside it."""
    pattern = rf"\s*((?:{COMMENT}\s*)*)([^{end}/]+){end} *({COMMENT})?"
    return [
        (text.strip(), " ".join(prose(comment) for comment in re.findall(COMMENT, above + beside)))
        for above, text, beside in re.findall(pattern, body.rstrip() + "\n")
    ]


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()


def read_headers(folder: Path) -> Headers:
    headers = Headers()
    for path in sorted(folder.glob("*.h")):
        if path.name != "opencl.h":  # for programs with OpenCL code of their own
            headers.read(path)
    return headers
