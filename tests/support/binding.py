"""The package climg's C layer with none of its checks, so that tests can give the library any view and any mistake.

`climg.blur(src, dst, sigma=2, border="wrap")` calls climg_blur() with C's arguments. Keywords fill its parameter
struct, enumerations go by their last words, and pointers are integers. `package` is the package as users have it.
"""

import ctypes as ct
import functools
import os
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("CLIMG_BUILD", ROOT / "build"))
sys.path.insert(0, str(BUILD / "lib/python"))

import climg as package  # noqa: E402
from climg import Error, _c, _ctypes, _errors  # noqa: E402

__all__ = ["BUILD", "ROOT", "Error", "climg", "device", "package"]


def member(enum, value):
    if not isinstance(value, str):
        return value
    ending = "-" + value.lower().replace("_", "-")
    return enum.members[min((word for word in enum.members if f"-{word}".endswith(ending)), key=len)]


def filled(kind, fields):
    value = kind.initial()
    for field, given in fields.items():
        given = member(kind._enums_[field], given) if field in kind._enums_ else given
        setattr(value, field, tuple(given) if isinstance(given, list) else given)
    return value


def argument(kind, value):
    if issubclass(kind, _ctypes.Enum):
        return member(kind, value)
    if isinstance(value, str):
        return value.encode()
    if not issubclass(kind, (ct._Pointer, ct.c_void_p, ct.c_char_p)):
        return value if isinstance(value, kind) else kind(value)
    if isinstance(value, (list, tuple)):
        return (kind._type_ * len(value))(*value)
    value = getattr(value, "struct", value)
    if isinstance(value, ct.Structure):
        return ct.byref(value)
    return ct.c_void_p(value) if value is None or isinstance(value, int) else value


@functools.cache
def unchecked(name):
    """The function, and the types of its arguments."""
    declared, function = getattr(_c, f"climg_{name}"), _c.library[f"climg_{name}"]
    is_handle = declared.restype and issubclass(declared.restype, _ctypes.Handle)
    function.restype = ct.c_void_p if is_handle else declared.restype
    return function, declared.argtypes


class Library:
    dll = _c.library

    def type(self, name):
        return getattr(_c, name.removeprefix("Climg"))

    def convert(self, enum, value):
        return member(self.type(enum), value)

    def struct(self, name, **fields):
        """Parameter structs start from their INIT macro."""
        return filled(self.type(name), fields)

    def bind(self, name, *values, **fields):
        """The call with its arguments converted, so that repeating it costs little."""
        function, kinds = unchecked(name)
        error, given, arguments = _ctypes.ErrorPointer(), iter(values), []
        for kind in kinds:
            target = getattr(kind, "_type_", None)
            if target is _ctypes.ErrorPointer:
                arguments.append(ct.byref(error))
            elif getattr(target, "__name__", "").endswith("Params"):
                arguments.append(ct.byref(filled(target, fields)))
            else:
                arguments.append(argument(kind, next(given)))

        def call():
            result = function(*arguments)
            if error:
                raise _errors.exception(error)
            return result

        call.keeps_alive = values
        return call

    def __getattr__(self, name):
        return lambda *values, **fields: self.bind(name, *values, **fields)()


climg = Library()


def device():
    return package.default_device()._c.value
