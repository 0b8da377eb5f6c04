import itertools

import cv2
import numpy as np
import pytest
from support.binding import Error, climg
from support.images import Image, noise


def gemm(rng, a, b, c, shape, **params):
    """Starts from NaN, which must not reach the result."""
    result = Image(np.full((*shape, a.shape[2]), np.nan, a.dtype), rng)
    try:
        climg.gemm(Image(a, rng), Image(b, rng), None if c is None else Image(c, rng), result, **params)
    except Error as error:
        if "not built" in str(error) or "no doubles" in str(error):
            pytest.skip(str(error))
        raise
    return result.read()


def matrix(rng, rows, columns, type_name, transposed=False):
    return noise(rng, *((rows, columns) if transposed else (columns, rows)), type_name) - 0.5


def assert_close(got, want):
    assert np.allclose(got, np.atleast_3d(want), 0, 1000 * np.finfo(got.dtype).eps), got.shape


# CLBlast compiles for a long time for each type.
@pytest.mark.parametrize("type_name", ["32FC1", "64FC2"])
def test_gemm_equals_opencv(rng, type_name):
    for turn_a, turn_b, turn_c in itertools.product([False, True], repeat=3):
        for rows, terms, columns in (1, 1, 1), rng.integers(1, 70, 3):
            a, b = matrix(rng, rows, terms, type_name, turn_a), matrix(rng, terms, columns, type_name, turn_b)
            c = matrix(rng, rows, columns, type_name, turn_c)
            turns = {"transpose_a": turn_a, "transpose_b": turn_b, "transpose_c": turn_c}
            flags = turn_a * cv2.GEMM_1_T | turn_b * cv2.GEMM_2_T | turn_c * cv2.GEMM_3_T
            got = gemm(rng, a, b, c, (rows, columns), alpha=1.5, beta=-0.25, **turns)
            assert_close(got, cv2.gemm(a, b, 1.5, c, -0.25, flags=flags))


@pytest.mark.parametrize("shape", [(33, 20, 7), (900, 930, 910)], ids=["small", "with scratch memory"])
def test_gemm_without_c(rng, shape):
    rows, terms, columns = shape
    a, b = matrix(rng, rows, terms, "32FC1"), matrix(rng, terms, columns, "32FC1")
    assert_close(gemm(rng, a, b, None, (rows, columns)), a[..., 0].astype(float) @ b[..., 0])


# Large products take another kernel than small ones.
@pytest.mark.parametrize(("turn_a", "turn_b"), list(itertools.product([False, True], repeat=2)))
def test_large_transposed_products(rng, turn_a, turn_b):
    rows, terms, columns = rng.integers(900, 1000, 3)
    a, b = matrix(rng, rows, terms, "32FC1", turn_a), matrix(rng, terms, columns, "32FC1", turn_b)
    c, flags = matrix(rng, rows, columns, "32FC1"), turn_a * cv2.GEMM_1_T | turn_b * cv2.GEMM_2_T
    got = gemm(rng, a, b, c, (rows, columns), beta=0.5, transpose_a=turn_a, transpose_b=turn_b)
    assert_close(got, cv2.gemm(a, b, 1, c, 0.5, flags=flags))


def test_wrong_matrices_are_refused(rng):
    a = matrix(rng, 3, 4, "32FC1")
    with pytest.raises(Error, match="matrix b is 4x3, not 4x4"):
        gemm(rng, a, a, None, (3, 4))
    with pytest.raises(Error, match="matrix c is 4x3, not 3x3"):
        gemm(rng, a, a, a, (3, 3), transpose_b=True)
    with pytest.raises(Error, match="not 32FC3"):
        gemm(rng, matrix(rng, 3, 3, "32FC3"), a, None, (3, 4))
