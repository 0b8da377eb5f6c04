"""For each kind of C value: its type hint in Python, and the expression that checks and converts it."""

import keyword
import re
from typing import Any, NamedTuple

import rules
from headers import Headers, Variable
from native import SCALARS, element_type

PICTURES = {"Image": "ImageLike", "Frame": "FrameLike"}


class UnsupportedError(Exception):
    """A declaration that does not say enough to be called safely."""


class Conversion(NamedTuple):
    hint: str
    code: str


def python_name(name: str) -> str:
    return name + "_" if keyword.iskeyword(name) else name


def scalar_hint(kind: str) -> str:
    return {"boolean": "bool", "integer": "int", "real": "float"}[SCALARS[kind][1]]


class Conversions:
    def __init__(self, headers: Headers) -> None:
        self.headers = headers
        self.used_structs: set[str] = set()

    def c_type(self, kind: str) -> str:
        name = element_type(self.headers, kind)
        return name if name.startswith("ct.") else f"lib.{name}"

    def one(self, kind: str, name: str, value: str) -> Conversion:
        """A single value of the type, or for a handle, a pointer to it."""
        if name in rules.FLAGS and kind in SCALARS:
            enum = rules.FLAGS[name]
            return Conversion(f"enums.{enum} | Sequence[enums.{enum}]", f'checks.flags({value}, "{name}", lib.{enum})')
        if kind in SCALARS:
            limit = f", {self.c_type(kind)}" if SCALARS[kind][1] == "integer" else ""
            return Conversion(scalar_hint(kind), f'checks.{SCALARS[kind][1]}({value}, "{name}"{limit})')
        if kind in self.headers.enums:
            return Conversion(f"enums.{kind}", f'lib.{kind}.parse({value}, "{name}")')
        if kind in PICTURES:
            return Conversion(PICTURES[kind], f'arguments.{kind.lower()}({value}, "{name}", beside)')
        if kind in self.headers.opaque and not re.fullmatch(rules.NOT_GENERATED, f"{kind.lower()}_new"):
            return Conversion(kind, f'checks.instance({value}, "{name}", {kind})._c')
        if kind in self.headers.structs:
            for field in self.fields(kind):
                self.of(field)
            self.used_structs.add(kind)
            hint = kind if self.headers.structs[kind].is_versioned else f"{kind} | Sequence[Any]"
            return Conversion(hint, f'_make_{kind}(beside, *checks.record({value}, "{name}", {kind}))')
        raise UnsupportedError(f"`{name}` is a {kind}")

    def of(self, variable: Variable) -> Conversion:
        """A value whose whole extent is in its declaration."""
        kind, name, value = variable.type, variable.name, python_name(variable.name)
        if kind == "char" and variable.stars == 1:
            return Conversion("Text", f'checks.text({value}, "{name}")')
        if variable.lengths and kind in SCALARS and not variable.stars:
            array = self.c_type(kind) + "".join(f" * {length}" for length in reversed(variable.lengths))
            return Conversion("ArrayLike", f'checks.fixed({value}, "{name}", {array}, {name in rules.PADDED})')
        if variable.lengths or variable.stars > 1 or (variable.stars and kind in SCALARS):
            raise UnsupportedError(f"the extent of `{name}` is not known")
        return self.one(kind, name, value)

    def array(self, variable: Variable, shape: tuple[str | int, ...]) -> Conversion:
        """An array that fills in, or must agree with, the `extents` named in its shape."""
        kind, name, value = variable.type, variable.name, python_name(variable.name)
        if kind in SCALARS:
            return Conversion("ArrayLike", f'checks.numbers({value}, "{name}", {self.c_type(kind)}, {shape}, extents)')
        hint, code = self.one(kind, name, "each")
        items = f'[{code} for each in checks.items({value}, "{name}", "{shape[0]}", extents)]'
        is_numeric = all(field.type in SCALARS for field in self.headers.structs[kind].fields)
        return Conversion(f"Sequence[{hint}]" + " | NDArray[Any]" * is_numeric, f"checks.structs(lib.{kind}, {items})")

    def fields(self, struct: str) -> list[Variable]:
        found = self.headers.structs[struct]
        return found.fields[found.is_versioned :]

    def defaults(self, struct: str) -> list[str]:
        """Each field's initial value, as Python source."""
        found = self.headers.structs[struct]
        initial = [*found.initial, *[0] * len(found.fields)]
        return [self.literal(field, value) for field, value in zip(found.fields, initial, strict=False)][
            found.is_versioned :
        ]

    def literal(self, field: Variable, value: Any) -> str:
        if field.stars or field.type in self.headers.structs:
            return "None"
        if field.lengths:
            given = value if isinstance(value, tuple) else ()
            if field.name in rules.PADDED and not any(given):
                return "0"
            inner = Variable(field.type, "", lengths=field.lengths[1:])
            items = [self.literal(inner, each) for each in (*given, *[0] * field.lengths[0])[: field.lengths[0]]]
            return f"({', '.join(items)})"
        if field.type in self.headers.enums:
            enum = self.headers.enums[field.type]
            return next((f'"{enum.nick(name)}"' for name, number in enum.members.items() if number == value), "None")
        if field.type == "bool":
            return str(bool(value))
        return f"0x{value:X}" if field.type == "guint32" and value > 0xFFFF else repr(value)

    def parameter(self, field: Variable, default: str) -> str:
        return f"{python_name(field.name)}: {self.of(field).hint}{' | None' * (default == 'None')} = {default}"
