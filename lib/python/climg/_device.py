"""OpenCL devices, and what must happen to them when the process forks or ends."""

import atexit
import contextlib
import functools
import itertools
import os
import weakref
from typing import Any, NoReturn

from . import _c as lib
from . import _checks as checks
from . import _enums as enums
from ._ctypes import Handle, glib
from ._errors import DeviceError, Error, checked


class Device(checks.Object):
    """An OpenCL device, which is shared with every pipeline of the process that uses it.

    The selector is "gpu", "cpu", an index into devices(), or part of a name. None is $CLIMG_DEVICE, or else the first
    GPU, or else any device.
    """

    def __init__(self, selector: str | int | None = None) -> None:
        word = str(selector) if isinstance(selector, int) else selector
        self._adopt(checked(lib.climg_device_open, None if word is None else checks.text(word, "selector")))

    def _adopt(self, handle: Handle) -> None:
        super()._adopt(handle)
        _open_devices[id(self)] = self
        _guard_against_forks()

    @property
    def name(self) -> str:
        return str(lib.climg_device_name(self._c), "utf-8", "replace")

    def counter(self, counter: enums.Counter) -> int:
        """How many uploads, downloads, launches and so on there have been since the device was opened."""
        return int(lib.climg_device_counter(self._c, lib.Counter.parse(counter, "counter")))

    def finish(self) -> None:
        """Waits for all the work queued so far."""
        checked(lib.climg_device_finish, self._c)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Device) and self._c.value == other._c.value

    def __hash__(self) -> int:
        return hash(self._c.value)

    def __repr__(self) -> str:
        return f"climg.Device({self.name!r})"


_open_devices: weakref.WeakValueDictionary[int, Device] = weakref.WeakValueDictionary()


def devices() -> list[str]:
    """The names of all devices, in the order of their indices."""
    _guard_against_forks()
    names = lib.climg_device_list()
    found = [str(name, "utf-8", "replace") for name in itertools.takewhile(bool, names)]
    glib.g_strfreev(names)
    return found


@functools.cache
def default_device() -> Device:
    """The device that arrays go to, unless a call has an image on another. It stays open."""
    return Device()


def device_or_default(device: Device | str | None) -> Device:
    if device is None:
        return default_device()
    return device if isinstance(device, Device) else Device(device)


@atexit.register
def _finish_work() -> None:
    """A driver that is still compiling or running a kernel crashes when its libraries are torn down."""
    for device in list(_open_devices.values()):
        with contextlib.suppress(Error):
            device.finish()


@functools.cache
def _guard_against_forks() -> None:
    os.register_at_fork(after_in_child=_disown_driver)


def _disown_driver() -> None:
    """A child has none of the driver's threads, so any call would hang or crash, even one that only releases."""

    def refuse(*_: Any) -> NoReturn:
        raise DeviceError("OpenCL cannot be used after a fork: start processes with multiprocessing's 'spawn' method")

    vars(lib).update({name: refuse for name in vars(lib) if name.startswith("climg_")})
    Handle.__del__ = lambda _: None  # type: ignore[method-assign]
