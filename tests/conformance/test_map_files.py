"""The maps that the library reads from what NumPy, OpenCV and Pillow write."""

import struct
import subprocess
import zipfile

import cv2
import numpy as np
import PIL.Image
import pytest
from support.binding import BUILD, Error, climg
from support.images import Image

SOURCE = 200, 100


@pytest.fixture
def xy(rng, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return rng.uniform(0, 250, (*rng.integers(17, 40, 2), 2)).astype("f4")


def read(x, y=None, coordinates="auto"):
    found = climg.warp_map_read(x, y, coordinates)
    image = Image.blank((climg.warp_map_height(found), climg.warp_map_width(found), 2), np.float32)
    climg.warp_map_write(found, image, *SOURCE)
    climg.warp_map_unref(found)
    return image.read()


def storage(path, **matrices):
    out = cv2.FileStorage(path, cv2.FILE_STORAGE_WRITE)
    for key, matrix in matrices.items():
        out.write(key, np.ascontiguousarray(matrix))
    out.release()


def pillow(path, plane, **options):
    PIL.Image.fromarray(np.ascontiguousarray(plane)).save(path, **options)


def tiled_tiff(path, plane):
    """Big-endian, in tiles of 16x16, which neither OpenCV nor Pillow writes."""
    padded = np.pad(plane, [(0, -side % 16) for side in plane.shape]).astype(">f8")
    tiles = padded.reshape(-1, 16, padded.shape[1] // 16, 16).swapaxes(1, 2).reshape(-1, 256)
    count, lists = len(tiles), 8 + tiles.nbytes
    tags = {
        256: plane.shape[1],
        257: plane.shape[0],
        258: 64,
        262: 1,
        322: 16,
        323: 16,
        324: lists,
        325: lists + 4 * count,
        339: 3,
    }
    entries = b"".join(struct.pack(">HHII", tag, 4, count if tag in (324, 325) else 1, n) for tag, n in tags.items())
    with open(path, "wb") as file:
        file.write(struct.pack(">2sHI", b"MM", 42, lists + 8 * count) + tiles.tobytes())
        file.write(np.array([8 + 2048 * np.arange(count), [2048] * count], ">u4").tobytes())
        file.write(struct.pack(">H", len(tags)) + entries + bytes(4))


PLANES = {
    "half.npy": ("f2", np.save),
    "signed.npy": (">i4", np.save),
    "bytes.npy": ("u1", np.save),
    "one.npz": ("f8", np.savez),
    "blank.txt": ("f4", lambda path, plane: np.savetxt(path, plane, header="x")),
    "comma.csv": (
        "f4",
        lambda path, plane: np.savetxt(path, plane, delimiter=", ", newline="\r\n\r\n", encoding="utf-8-sig"),
    ),
    "semicolon.csv": ("i4", lambda path, plane: np.savetxt(path, plane, "%d", ";")),
    "opencv.tif": ("f4", cv2.imwrite),
    "short.tif": ("u2", cv2.imwrite),
    "deflate.tif": ("f4", lambda path, plane: pillow(path, plane, compression="tiff_deflate")),
    "tiled.tif": ("f8", tiled_tiff),
    "short.png": ("u2", cv2.imwrite),
    "matrix.yml": ("f4", lambda path, plane: storage(path, map=plane)),
}


@pytest.mark.parametrize("name", PLANES)
def test_a_file_for_each_axis(xy, name):
    dtype, save = PLANES[name]
    for axis in (0, 1):
        save(f"{axis}{name}", xy[..., axis].astype(dtype))
    np.testing.assert_allclose(read(f"0{name}", f"1{name}"), xy.astype(dtype), 1e-6)


BUNDLES = {
    "a.npz": np.savez,
    "b.npz": np.savez_compressed,
    "c.xml": storage,
    "d.yml": storage,
    "e.json": storage,
}


@pytest.mark.parametrize("name", BUNDLES)
def test_a_file_of_several_arrays(xy, name):
    save, (x, y) = BUNDLES[name], np.moveaxis(xy, 2, 0)
    x[0, 0] = np.nan
    save(name, map_y=y, K=np.eye(3), map_x=x)
    np.testing.assert_allclose(read(name), xy, 1e-6)
    np.testing.assert_allclose(read(name, name), xy, 1e-6)

    x[0, 0] = -3.3
    whole, fraction = cv2.convertMaps(xy, None, cv2.CV_16SC2)
    save(name, fraction=fraction, whole=whole)
    np.testing.assert_array_equal(read(name), cv2.convertMaps(whole, fraction, cv2.CV_32FC2)[0])

    save(name, left_x=y, left_y=x, right_x=x, right_y=y)
    with pytest.raises(Error, match=r"several maps.*#left_x #left_y #right_x #right_y"):
        read(name)
    np.testing.assert_allclose(read(f"{name}#right_x", f"{name}#right_y"), xy, 1e-6)


def test_planes_may_come_first(xy):
    np.save("with # in its name.npy", [xy[..., 0], xy[..., 1]])
    np.testing.assert_array_equal(read("with # in its name.npy"), xy)


@pytest.mark.parametrize(
    ("name", "dtype", "one"), [("st.tif", "f4", 1), ("st.tif", "u2", 65535), ("st.png", "u2", 65535)]
)
def test_normalized_pictures(xy, name, dtype, one):
    stored = (xy / 250 * one).astype(dtype)
    cv2.imwrite(
        name,
        np.dstack([stored[..., 0] * 0, stored[..., ::-1]]),
        [cv2.IMWRITE_TIFF_COMPRESSION, 5][: 2 * (name == "st.tif")],
    )
    with pytest.raises(Error, match="set coordinates"):
        read(name)
    u, v = np.moveaxis(stored / one, 2, 0)
    np.testing.assert_allclose(read(name, None, "normalized"), np.dstack([u, v]) * SOURCE - 0.5, atol=1e-4)
    np.testing.assert_allclose(read(name, None, "st"), np.dstack([u, 1 - v]) * SOURCE - 0.5, atol=1e-4)
    np.testing.assert_array_equal(read(name, None, "pixels"), stored)


def test_overscan_is_not_taken_for_pixels_but_a_constant_is(xy):
    np.save("over.npy", xy / 220 - 0.05)
    with pytest.raises(Error, match="set coordinates"):
        read("over.npy")
    np.save("flat.npy", xy * 0 + [1, 0])
    assert (read("flat.npy") == [1, 0]).all()


@pytest.mark.parametrize("name", ["one.npz", "opencv.tif", "tiled.tif", "short.png", "matrix.yml", "signed.npy"])
def test_a_truncated_file_is_refused(rng, xy, tmp_path, name):
    dtype, save = PLANES[name]
    save(name, xy[..., 0].astype(dtype))
    whole = (tmp_path / name).read_bytes()
    for length in rng.integers(1, len(whole) - 8, 40):
        (tmp_path / "cut").write_bytes(whole[:length])
        with pytest.raises(Error, match='"cut"'):
            read("cut", "cut")


def test_what_cannot_be_used_is_refused_by_name(xy, tmp_path):
    np.savez("pickled.npz", maps=np.array([xy, None], object), K=np.eye(3))
    np.savez("unrelated.npz", left=xy[..., 0], right=xy[..., 1])
    pillow("pages.tif", xy[..., 0], save_all=True, append_images=[PIL.Image.fromarray(xy[..., 1].copy())])
    with zipfile.ZipFile("bomb.npz", "w") as archive:
        archive.writestr("map.npy", b"0")
        archive.infolist()[0].file_size = 3 << 30
    texts = {"ragged": "1 2 3\n4 5", "commas": "1,5\t2,5\n", "packed.gz": "\x1f\x8b\x08", "st.exr": "v/1\x01\x02"}
    for name, text in texts.items():
        (tmp_path / name).write_bytes(text.encode("latin-1"))
    for name, words in {
        "pickled.npz": "maps: it holds pickled objects",
        "unrelated.npz": "several maps",
        "unrelated.npz#top": "no such array",
        "pages.tif": "several pages",
        "bomb.npz": "2 GiB",
        "ragged": "line 2",
        "commas": "line 1",
        "packed.gz": "gzip",
        "st.exr": "OpenEXR",
    }.items():
        with pytest.raises(Error, match=words):
            read(name)


def test_no_file_library_is_loaded_until_it_is_needed():
    loaded = subprocess.run(["ldd", BUILD / "lib/libclimg-1.0.so"], capture_output=True, text=True, check=True).stdout
    assert "libglib" in loaded and not any(name in loaded for name in ("libpng", "libtiff", "libzip"))
