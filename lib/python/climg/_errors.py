"""The library's errors as exceptions."""

import ctypes as ct
from typing import Any

from . import _c as lib
from ._ctypes import ErrorPointer, glib


class Error(Exception):
    """Something that the library refused, or failed to do."""


class InvalidError(Error, ValueError):
    """A bad parameter, image or file."""


class LimitError(Error, ValueError):
    """Something is larger than the library or the device allows."""


class NoDeviceError(Error):
    """No OpenCL driver is installed, or no device matches."""


class BuildError(Error):
    """A kernel did not compile. The message holds the compiler's log."""


class DeviceError(Error):
    """An OpenCL call failed."""


class NotBuiltError(Error):
    """The call needs an optional library that this build or system lacks."""


_BY_CODE = {
    lib.ERROR_INVALID: InvalidError,
    lib.ERROR_LIMIT: LimitError,
    lib.ERROR_NO_DEVICE: NoDeviceError,
    lib.ERROR_BUILD: BuildError,
    lib.ERROR_DEVICE: DeviceError,
    lib.ERROR_NOT_BUILT: NotBuiltError,
}


def exception(error: Any) -> Error:
    """Takes over a GError, and leaves the pointer to it NULL."""
    found = error.contents
    kind = _BY_CODE.get(found.code, Error) if found.domain == lib.climg_error_quark() else Error
    message = found.message.decode(errors="replace")
    glib.g_clear_error(ct.byref(error))
    return kind(message)


def checked(function: Any, *arguments: Any) -> Any:
    """Calls a C function whose last argument, which is not given, is its GError."""
    error = ErrorPointer()
    result = function(*arguments, error)
    if error:
        raise exception(error)
    return result
