import numpy as np
import pytest
from checks import run, sizes
from support.binding import Error, climg
from support.images import Image, noise

TYPES = ["8UC1", "8UC3", "16SC3", "32FC2", "32SC3", "64SC1", "64FC3", "64SC4"]


@pytest.mark.parametrize("type_name", TYPES)
def test_copy(rng, type_name):
    for size in sizes(rng):
        source = noise(rng, *size, type_name)
        assert np.array_equal(run(rng, "copy", source), source)


@pytest.mark.parametrize("type_name", TYPES)
def test_set(rng, type_name):
    for size in sizes(rng):
        image = Image(noise(rng, *size, type_name), rng)
        climg.set(image, [7, -300, 200, 1])
        want = [7, 0 if image.dtype == np.uint8 else -300, 200, 1][: image.shape[2]]
        assert (image.read() == want).all()


@pytest.mark.parametrize("type_name", ["8UC1", "8UC3", "8UC4", "16SC3", "32SC2"])
def test_masked_copy_and_set(rng, type_name):
    for size in sizes(rng):
        source, before, mask = (
            noise(rng, *size, type_name),
            noise(rng, *size, type_name),
            noise(rng, *size, "8UC1") & 129,
        )
        image = Image(before, rng)
        climg.copy_masked(Image(source, rng), Image(mask, rng), image)
        assert np.array_equal(image.read(), np.where(mask, source, before))
        climg.set_masked(Image(mask, rng), image, [7, -1, 200, 255])
        value = [7, 0 if image.dtype == np.uint8 else -1, 200, 255][: image.shape[2]]
        assert np.array_equal(image.read(), np.where(mask, value, before))


@pytest.mark.parametrize(
    ("type_name", "order"), [("8UC4", [2, 1, 0, 3]), ("8UC3", [2, 2, 0, 1]), ("16SC4", [3]), ("32SC2", [1, 0])]
)
def test_swap_channels(rng, type_name, order):
    for size in sizes(rng):
        source = noise(rng, *size, type_name)
        assert np.array_equal(run(rng, "swap_channels", source, order, channels=len(order)), source[..., order])


def test_a_channel_that_is_not_there_is_refused(rng):
    with pytest.raises(Error, match="order"):
        run(rng, "swap_channels", noise(rng, 4, 4, "8UC3"), [0, 1, 3])
