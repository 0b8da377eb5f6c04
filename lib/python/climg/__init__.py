"""Image operations on OpenCL devices, for NumPy arrays and for images that stay on the device.

    blurred = climg.blur(array, sigma=2)                    # an array
    edges = climg.canny(climg.blur(climg.Image(gray)))      # an Image, and nothing comes back until it is asked for

climg.gst takes frames, tensors and measurements from GStreamer pipelines.
"""

from . import _api, gst
from . import _c as _lib
from ._api import *  # noqa: F403
from ._device import Device, default_device, devices
from ._errors import BuildError, DeviceError, Error, InvalidError, LimitError, NoDeviceError, NotBuiltError
from ._extras import Timer, build_pyramid, list_tiles
from ._frame import Frame
from ._image import Image, from_dlpack
from ._tables import ColorTable
from ._tensor import Tensor

__version__ = f"{_lib.VERSION_MAJOR}.{_lib.VERSION_MINOR}.{_lib.VERSION_MICRO}"
__all__ = [
    "BuildError",
    "ColorTable",
    "Device",
    "DeviceError",
    "Error",
    "Frame",
    "Image",
    "InvalidError",
    "LimitError",
    "NoDeviceError",
    "NotBuiltError",
    "Tensor",
    "Timer",
    "build_pyramid",
    "default_device",
    "devices",
    "from_dlpack",
    "gst",
    "list_tiles",
]
__all__ += _api.__all__
