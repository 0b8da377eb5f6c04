"""The base classes of the library's C types."""

import ctypes as ct
from typing import Any, ClassVar, Self

from ._library import load

glib = load("libglib-2.0.so.0")


class GError(ct.Structure):
    _fields_ = (("domain", ct.c_uint32), ("code", ct.c_int), ("message", ct.c_char_p))


ErrorPointer = ct.POINTER(GError)


class Enum(ct.c_int):
    members: ClassVar[dict[str, int]]

    @classmethod
    def parse(cls, word: object, name: str) -> int:
        """The word may be in any letter case, and have underscores for hyphens."""
        if isinstance(word, str) and (word in cls.members or (word := word.lower().replace("_", "-")) in cls.members):
            return cls.members[word]
        kind = ValueError if isinstance(word, str) else TypeError
        raise kind(f"{name} must be one of {', '.join(map(repr, cls.members))}, not {word!r}")

    @classmethod
    def word(cls, number: int) -> Any:
        return next(word for word, member in cls.members.items() if member == number)


class Handle(ct.c_void_p):
    """A pointer that owns a reference. A call holds its arguments, so no thread can release what another uses."""

    release: ClassVar[Any]

    def __del__(self) -> None:
        if self:
            self.release(self)


class Struct(ct.Structure):
    _enums_: ClassVar[dict[str, type[Enum]]]
    _initial_: ClassVar[tuple[Any, ...]]

    @classmethod
    def initial(cls) -> Self:
        """As its INIT macro leaves it, or zeros."""
        made = cls(*cls._initial_)
        if cls._fields_[0] == ("size", ct.c_size_t):
            made.size = ct.sizeof(cls)
        return made

    def keep(self, value: Any) -> Any:
        """Keeps the value, and so whatever memory it owns, for as long as the struct."""
        vars(self).setdefault("kept", []).append(value)
        return value

    def point_to(self, value: Any) -> Any:
        return ct.cast(self.keep(ct.pointer(value) if isinstance(value, Struct) else value), ct.c_void_p)
