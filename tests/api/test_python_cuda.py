"""DLPack with CUDA, on the stand-in driver. Its addresses are the host's, and it hides writes that were not ordered."""

import ctypes as ct
import sys
import unittest

import numpy as np
from project import BUILD

sys.path.insert(0, str(BUILD / "lib/python"))
import climg
from climg._dlpack import CUDA, _tensor_in

PICTURE = np.random.default_rng(0).integers(0, 100, (31, 45, 3), np.uint8)


class Producer:
    """An array that claims to be CUDA's."""

    def __init__(self, array, index=0):
        self.array, self.index = array, index

    def __dlpack_device__(self):
        return CUDA, self.index

    def __dlpack__(self, stream):
        self.stream, capsule = stream, self.array.__dlpack__()
        _tensor_in(capsule).device_type, _tensor_in(capsule).device_id = self.__dlpack_device__()
        return capsule


class Consumer:
    """What a CUDA library sees, for as long as it holds the capsule."""

    def __init__(self, exporter, **options):
        self.capsule = exporter.__dlpack__(stream=7, max_version=(1, 0), **options)
        tensor = _tensor_in(self.capsule)
        self.place = tensor.device_type, tensor.device_id
        shape = tensor.shape[: tensor.ndim]
        first = np.frombuffer((ct.c_char * (tensor.bits // 8)).from_address(tensor.data), exporter.dtype)
        strides = [step * first.itemsize for step in tensor.strides[: tensor.ndim]] if tensor.strides else None
        packed = np.empty(shape, first.dtype).strides
        self.array = np.lib.stride_tricks.as_strided(first, shape, strides or packed)


def transfers():
    return [climg.default_device().counter(name) for name in ("uploads", "downloads", "host-copies")]


class Sharing(unittest.TestCase):
    def test_there_and_back_with_no_transfer(self):
        before, given, canvas = transfers(), Producer(PICTURE[2:, 3:]), np.zeros((40, 50, 3), np.uint8)
        result = climg.arithmetic(given, "add", 1)
        seen = Consumer(result[1:, 1:])
        climg.arithmetic(result, "add", 1, dst=Producer(canvas[:29, :42]))
        self.assertEqual((transfers(), seen.place, given.stream), (before, (CUDA, 0), 1))
        np.testing.assert_equal(seen.array, PICTURE[3:, 4:] + 1)
        np.testing.assert_equal(canvas, np.pad(PICTURE[2:, 3:] + 2, ((0, 11), (0, 8), (0, 0))))

    def test_both_sides_take_turns_on_lent_memory(self):
        image = climg.Image(PICTURE)
        seen = Consumer(image)
        for _ in range(3):
            seen.array += 10
            climg.arithmetic(image, "add", 1, dst=image)
        np.testing.assert_equal(seen.array, PICTURE + 33)
        seen.array += 1
        np.testing.assert_equal(image.numpy(), PICTURE + 34)
        image.write(PICTURE)
        seen.array += 2
        del seen
        np.testing.assert_equal(image.numpy(), PICTURE + 2)

    def test_lent_memory_outlives_its_image(self):
        seen = Consumer(climg.Image(PICTURE))
        Consumer(climg.Image(np.zeros_like(PICTURE)))
        np.testing.assert_equal(seen.array, PICTURE)

    def test_a_copy_is_the_consumers_own(self):
        image = climg.Image(PICTURE)
        seen = Consumer(image[1:, 2:], copy=True)
        np.testing.assert_equal(seen.array, PICTURE[1:, 2:])
        seen.array[:] = 0
        np.testing.assert_equal(image.numpy(), PICTURE)

    def test_a_lent_tensor_is_filled_again(self):
        tensor = climg.Tensor.empty((1, 31, 45, 3), np.uint8)
        seen = Consumer(tensor)
        for picture in PICTURE, PICTURE + 1:
            climg.make_tensor(picture, (45, 31), layout="nhwc", dst=tensor)
            np.testing.assert_equal(seen.array[0], picture)

    def test_arrays_that_cannot_be_taken(self):
        with self.assertRaisesRegex(ValueError, "CUDA device 1"):
            climg.from_dlpack(Producer(PICTURE, index=1))
        with self.assertRaisesRegex(ValueError, "contiguous"):
            climg.from_dlpack(Producer(PICTURE[:, ::2]))
        with self.assertRaisesRegex(TypeError, "complex"):
            climg.from_dlpack(Producer(PICTURE.astype("c8")))


if __name__ == "__main__":
    unittest.main()
