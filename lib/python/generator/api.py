"""Writes climg/_api.py: a function for each operation, a class for each opaque type, and a record for each struct."""

import re

import rules
from conversions import Conversions, UnsupportedError, python_name
from docstrings import docstring
from headers import Function, Headers, snake_case
from native import NOTICE, SCALARS
from wrapper import Wrapper, indent

PROLOGUE = f'''"""The library's operations. {NOTICE}"""

# mypy: disable-error-code="no-any-return"
from __future__ import annotations

import ctypes as ct
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _arguments as arguments
from . import _c as lib
from . import _checks as checks
from . import _enums as enums
from . import _shapes as shapes
from . import _tables as tables
from ._arguments import AnyFrame, AnyImage, FrameLike, ImageLike
from ._checks import Object, Text
from ._ctypes import ErrorPointer
from ._device import Device
from ._errors import exception
from ._frame import Frame
from ._image import Depth, Image, Size
from ._tensor import Tensor'''


def owner_of(headers: Headers, function: Function) -> str:
    """The opaque type that the function is named after, and makes or takes first."""
    kinds = [argument.type for argument in function.arguments[:1]] + [function.result.type]
    named = (kind for kind in kinds if function.name.startswith(f"{snake_case(kind)}_"))
    return next((kind for kind in named if kind in headers.opaque), "")


def record(conversions: Conversions, name: str) -> list[str]:
    fields = conversions.fields(name)
    doc = docstring(conversions.headers, [conversions.headers.structs[name].doc or f"A Climg{name}."], fields)
    members = [
        conversions.parameter(field, rules.DEFAULTS.get(f"{name}.{field.name}", default))
        for field, default in zip(fields, conversions.defaults(name), strict=True)
    ]
    return [f"class {name}(NamedTuple):", *indent([*doc, "", *members])]


def maker(conversions: Conversions, name: str) -> list[str]:
    """The function that fills in a struct. To be quick, it leaves alone each field that was given its very default."""
    fields, defaults = conversions.fields(name), conversions.defaults(name)
    parameters = ", ".join(f"{python_name(field.name)}: Any" for field in fields)
    body = [f"made, usual = lib.{name}.from_buffer_copy(_INITIAL_{name}), _USUAL_{name}"]
    for i, field in enumerate(fields):
        code = conversions.of(field).code
        if field.stars:
            code = f"made.point_to({code})"
        elif field.type not in SCALARS and field.type not in conversions.headers.enums:
            code = f"made.keep({code})"
        body += [f"if {python_name(field.name)} is not usual[{i}]:", f"    {field_of(field.name)} = {code}"]
    return [
        f"_INITIAL_{name} = bytes(lib.{name}.initial())",
        f"_USUAL_{name} = ({', '.join(defaults)},)\n\n",
        f"def _make_{name}(beside: tuple[Any, ...], {parameters}) -> lib.{name}:",
        *indent([*body, "return made"]),
    ]


def field_of(name: str) -> str:
    if python_name(name) != name:
        raise UnsupportedError(f"the field `{name}` is one of Python's keywords")
    return f"made.{name}"


def api_module(headers: Headers) -> str:
    conversions = Conversions(headers)
    functions: dict[str, list[str]] = {}
    classes: dict[str, list[str]] = {}
    left_out = {}
    for function in headers.functions.values():
        if re.fullmatch(rules.NOT_GENERATED, function.name):
            continue
        owner = owner_of(headers, function)
        name = function.name.removeprefix(f"{snake_case(owner)}_")
        try:
            lines = Wrapper(conversions, function, "__init__" if name == "new" else python_name(name), owner).lines()
        except UnsupportedError as reason:
            left_out[function.name] = str(reason)
            continue
        if owner:
            head = [f"class {owner}(Object):", *indent(docstring(headers, [headers.opaque[owner]], []))]
            classes.setdefault(owner, head).extend(["", *indent(lines)])
        else:
            functions[name] = lines

    structs = [name for name in headers.structs if name in conversions.used_structs]
    records = {name: record(conversions, name) for name in structs if not name.endswith("Params")}
    limits = {name: [f"{name} = lib.{name}"] for name in headers.constants if re.match("MAX_|MIN_|APERTURE_", name)}
    public = limits | records | classes | functions
    blocks = [[PROLOGUE], [f"__all__ = {sorted(public)}"], [f"LEFT_OUT: dict[str, str] = {left_out}"]]
    blocks += [*public.values(), *(maker(conversions, name) for name in structs)]
    return "\n\n\n".join("\n".join(block) for block in blocks) + "\n"
