"""DLPack: with NumPy on any device, and with PyTorch and CuPy where the device shares memory with CUDA."""

import gc

import numpy as np
import pytest
from support.binding import package as climg
from support.images import noise

CUDA = 2
# Work that holds a stream up for many milliseconds, so that what does not wait for it sees old values.
DELAY_CYCLES = 200_000_000


@pytest.fixture
def picture(rng):
    return noise(rng, 45, 31, "8UC3")


@pytest.fixture
def torch():
    if climg.Image.empty((1, 1)).__dlpack_device__()[0] != CUDA:
        pytest.skip("the device shares no memory with CUDA")
    return pytest.importorskip("torch")


def transfers():
    return [climg.default_device().counter(name) for name in ("uploads", "downloads", "host-copies")]


class OnlyDlpack:
    def __init__(self, array):
        self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__


@pytest.mark.parametrize("type_name", ["8UC3", "16UC1", "16SC2", "32FC4"])
def test_the_host_sees_a_view_that_outlives_its_image(rng, type_name):
    pixels = noise(rng, 45, 31, type_name).squeeze()
    seen = np.from_dlpack(climg.from_dlpack(OnlyDlpack(pixels))[3:, 5:40], device="cpu")
    climg.Image(np.zeros_like(pixels))
    assert (seen == pixels[3:, 5:40]).all() and not seen.flags.writeable


def test_an_image_that_the_host_sees_can_be_read_but_not_written(picture):
    image = climg.Image(picture)
    seen = np.from_dlpack(image, device="cpu")
    assert np.shares_memory(seen, np.from_dlpack(image, device="cpu"))
    assert (climg.copy(image).numpy() == picture).all()
    with pytest.raises(climg.Error, match="mapped"):
        climg.set(image, 0)
    del seen
    copy = np.from_dlpack(image, device="cpu", copy=True)
    assert not climg.set(image, 0).numpy().any() and (copy == picture).all()


def test_what_cannot_be_lent_is_refused():
    with pytest.raises(BufferError, match="planes"):
        np.from_dlpack(climg.Frame.empty((4, 4), "nv12"))
    with pytest.raises(BufferError, match=r"\(10, 0\)"):
        climg.Image.empty((4, 4)).__dlpack__(dl_device=(10, 0))


def test_torch_both_ways_with_no_transfer(torch, picture):
    given = torch.from_numpy(picture).cuda()
    before = transfers()
    flipped = torch.from_dlpack(climg.flip(given[2:, 3:], "vertical"))
    canvas = torch.zeros((40, 50, 3), dtype=torch.uint8, device="cuda")
    climg.copy(given, dst=canvas[:31, :45])
    tensor = torch.from_dlpack(climg.make_tensor(given, (45, 31), dtype="float16")[0])
    assert transfers() == before
    assert flipped.is_cuda and torch.equal(flipped, given[2:, 3:].flip(0))
    assert torch.equal(canvas[:31, :45], given) and canvas.sum() == given.sum()
    assert torch.allclose(tensor[0].float(), given.permute(2, 0, 1) / 255, atol=1e-3)


def test_cupy_both_ways(torch, picture):
    cupy = pytest.importorskip("cupy")
    with cupy.cuda.Stream(non_blocking=True):
        flipped = cupy.from_dlpack(climg.flip(cupy.asarray(picture) // 2, "horizontal"))
        assert (flipped.get() == picture[:, ::-1] // 2).all()


def test_an_import_waits_for_the_producers_stream(torch):
    given = torch.zeros((512, 512), device="cuda")
    climg.from_dlpack(given)
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(DELAY_CYCLES)
        image = climg.from_dlpack(given.fill_(7))
    assert (image.numpy() == 7).all()


def test_both_sides_take_turns_on_lent_memory(torch):
    image = climg.Image(np.zeros((512, 512), np.float32))
    with torch.cuda.stream(torch.cuda.Stream()):
        lent = torch.from_dlpack(image)
        for _ in range(3):
            torch.cuda._sleep(DELAY_CYCLES)
            lent *= 2
            climg.arithmetic(image, "add", 1, dst=image)
        assert (lent == 7).all() and (image.numpy() == 7).all()


def test_memory_is_not_recycled_under_a_consumer(torch):
    with torch.cuda.stream(torch.cuda.Stream()):
        lent = torch.from_dlpack(climg.set(climg.Image.empty((512, 512)), 1))
        total = lent.sum()
        torch.cuda._sleep(DELAY_CYCLES)
        total = lent.sum()
        del lent
        gc.collect()
        climg.set(climg.Image.empty((512, 512)), 0).device.finish()
        assert total.item() == 512 * 512


def test_a_copy_is_the_consumers_own(torch, picture):
    image = climg.Image(picture)
    torch.from_dlpack(image[1:, 1:].__dlpack__(copy=True)).zero_()
    assert (image.numpy() == picture).all()


def test_cuda_arrays_that_are_no_images(torch):
    planar = torch.rand((1, 3, 8, 16), device="cuda")
    with pytest.raises(ValueError, match="contiguous"):
        climg.from_dlpack(planar[0].permute(1, 2, 0))
    with pytest.raises(TypeError, match="bfloat16"):
        climg.from_dlpack(planar[0, 0].bfloat16())
    assert (climg.from_dlpack(planar[:, :1] > 0.5).numpy() == 255 * (planar[0, 0] > 0.5).cpu().numpy()).all()
