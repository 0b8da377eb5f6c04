"""Writes climg/_c.py, which is the headers in ctypes' terms and nothing more, and climg/_enums.py."""

from headers import Headers, Variable, snake_case

# Each with the function of climg/_checks.py that checks one.
SCALARS = {
    "bool": ("c_bool", "boolean"),
    "char": ("c_int8", "integer"),
    "int": ("c_int", "integer"),
    "float": ("c_float", "real"),
    "double": ("c_double", "real"),
    "gsize": ("c_size_t", "integer"),
    "gssize": ("c_ssize_t", "integer"),
    "guint": ("c_uint", "integer"),
    "GQuark": ("c_uint32", "integer"),
    "guintptr": ("c_size_t", "integer"),
    **{f"gint{bits}": (f"c_int{bits}", "integer") for bits in (8, 16, 32, 64)},
    **{f"guint{bits}": (f"c_uint{bits}", "integer") for bits in (8, 16, 32, 64)},
}
NOTICE = "Generated from libclimg's headers."


def element_type(headers: Headers, name: str) -> str:
    """What is neither a number nor one of the library's types is a pointer: a callback, or gpointer."""
    if name in SCALARS:
        return f"ct.{SCALARS[name][0]}"
    return name if name in headers.enums or name in headers.structs else "ct.c_void_p"


def pointer_type(headers: Headers, variable: Variable) -> str:
    stars = variable.stars
    if variable.type == "GError":
        inner, stars = "ErrorPointer", stars - 1
    elif variable.type in headers.opaque:
        inner, stars = variable.type, stars - 1
    elif variable.type == "char":
        inner, stars = "ct.c_char_p", stars - 1
    elif variable.type in headers.structs or variable.type in SCALARS:
        inner = element_type(headers, variable.type)
    else:
        inner, stars = "ct.c_void_p", stars - 1
    return "ct.POINTER(" * stars + inner + ")" * stars


def argument_type(headers: Headers, argument: Variable) -> str:
    element = pointer_type(headers, argument) if argument.stars else element_type(headers, argument.type)
    rows = "".join(f" * {length}" for length in reversed(argument.lengths[1:]))
    return f"ct.POINTER({element}{rows})" if argument.lengths else element


def result_type(headers: Headers, result: Variable) -> str:
    if result.stars:
        return pointer_type(headers, result)
    return "None" if result.type == "void" else field_type(headers, result)


def field_type(headers: Headers, field: Variable) -> str:
    """Pointers and enumerations are plain here, so that they are read as integers."""
    if field.stars:
        element = "ct.c_void_p"
    else:
        element = "ct.c_int" if field.type in headers.enums else element_type(headers, field.type)
    return element + "".join(f" * {length}" for length in reversed(field.lengths))


def native_module(headers: Headers) -> str:
    lines = [
        f'"""libclimg as C sees it: nothing here checks its arguments. {NOTICE}"""\n',
        "import ctypes as ct\n",
        "from ._ctypes import Enum, ErrorPointer, Handle, Struct",
        "from ._library import load\n",
        *(f"{name} = {value}" for name, value in headers.constants.items()),
        '\nlibrary = load(f"libclimg-1.0.so.{VERSION_MAJOR}")',
    ]
    for name, enum in headers.enums.items():
        members = ", ".join(f'"{enum.nick(member)}": {member}' for member in enum.members)
        lines += [f"\n\nclass {name}(Enum):", f"    members = {{{members}}}"]
    for name in headers.opaque:
        releases = {f"{snake_case(name)}_{verb}" for verb in ("unref", "free")} & headers.functions.keys()
        lines += [
            f"\n\nclass {name}(Handle):",
            f"    release = library.climg_{min(releases)}" if releases else "    pass",
        ]
    for name, struct in headers.structs.items():
        fields = "".join(f'        ("{field.name}", {field_type(headers, field)}),\n' for field in struct.fields)
        enums = ", ".join(f'"{field.name}": {field.type}' for field in struct.fields if field.type in headers.enums)
        lines += [
            f"\n\nclass {name}(Struct):",
            f"    _fields_ = (\n{fields}    )",
            f"    _enums_ = {{{enums}}}",
            f"    _initial_ = {struct.initial}",
        ]
    lines.append("\n")
    for name, function in headers.functions.items():
        arguments = ", ".join(argument_type(headers, argument) for argument in function.arguments)
        lines += [
            f'climg_{name} = library["climg_{name}"]',
            f"climg_{name}.argtypes, climg_{name}.restype = [{arguments}], {result_type(headers, function.result)}",
        ]
    return "\n".join(lines) + "\n"


def enums_module(headers: Headers) -> str:
    lines = [f'"""The words that each enumeration takes. {NOTICE}"""\n', "from typing import Literal\n"]
    lines += [
        f"{name} = Literal{[enum.nick(member) for member in enum.members]}" for name, enum in headers.enums.items()
    ]
    return "\n".join(lines) + "\n"
