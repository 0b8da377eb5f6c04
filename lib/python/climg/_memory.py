"""The bytes behind images, frames and tensors, and lending them to NumPy or to CUDA."""

import ctypes as ct
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _c as lib
from ._ctypes import Handle
from ._device import Device
from ._errors import checked

ALL_CUDA_STREAMS = ct.c_void_p(-1)


class Memory(lib.Buffer):
    """A reference to a ClimgBuffer."""

    device: Device
    # The GstBuffer that it belongs to, which its pool must not reuse meanwhile. Such memory is only for reading.
    lender: Handle | None = None
    cuda_loans = 0

    @property
    def cuda_access(self) -> int:
        return lib.ACCESS_WRITE if self.lender is None else lib.ACCESS_READ

    def wait_for_cuda(self) -> None:
        """Makes what CUDA has queued, on any stream, come before the library's next use."""
        checked(lib.climg_buffer_end_cuda, self, self.cuda_access, ALL_CUDA_STREAMS)

    def show_to_cuda(self) -> int:
        """Makes the library's work come before CUDA's next use, and gives the CUDA address."""
        return int(checked(lib.climg_buffer_begin_cuda, self, self.cuda_access))

    def before_reading(self) -> None:
        if self.cuda_loans:
            self.wait_for_cuda()

    def before_writing(self, name: str) -> None:
        if self.lender is not None:
            raise ValueError(f"{name} belongs to a Gst.Sample, and is only for reading")
        if self.cuda_loans:
            self.wait_for_cuda()

    def after_writing(self) -> None:
        if self.cuda_loans:
            self.show_to_cuda()


def adopt_memory(address: int, device: Device) -> Memory:
    memory = Memory(address)
    memory.device = device
    return memory


def share_memory(address: int, device: Device) -> Memory:
    """A new reference to a buffer that something else owns."""
    return retype(lib.climg_buffer_ref(address), device)


def retype(buffer: Any, device: Device) -> Memory:
    address, buffer.value = buffer.value, None
    return adopt_memory(address, device)


class View(NamedTuple):
    """An array's worth of some memory. The offset and the strides are in bytes."""

    memory: Memory
    offset: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    dtype: np.dtype[Any]


class Loan:
    """The base of a NumPy array over a view. The loan ends when NumPy, and all that it lent to, let go."""

    def __init__(self, view: View, address: int, read_only: bool) -> None:
        self.memory = view.memory
        self.__array_interface__ = {
            "version": 3,
            "data": (address + view.offset, read_only),
            "shape": view.shape,
            "strides": view.strides,
            "typestr": view.dtype.str,
        }


class HostLoan(Loan):
    def __del__(self) -> None:
        lib.climg_buffer_unmap(self.memory)


class CudaLoan(Loan):
    def __del__(self) -> None:
        # Or the memory could be recycled under a CUDA kernel that still uses it.
        self.memory.wait_for_cuda()
        self.memory.cuda_loans -= 1


def lend_to_host(view: View) -> NDArray[Any]:
    """A read-only array, with no copy beyond any download."""
    view.memory.before_reading()
    return np.asarray(HostLoan(view, checked(lib.climg_buffer_map, view.memory, lib.ACCESS_READ), True))


def lend_to_cuda(view: View) -> NDArray[Any]:
    """An array whose address is CUDA's. NumPy may describe it, but must never read it."""
    view.memory.before_reading()
    loan = CudaLoan(view, view.memory.show_to_cuda(), False)
    view.memory.cuda_loans += 1
    return np.asarray(loan)
