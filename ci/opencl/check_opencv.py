"""OpenCV's operations on `UMat`, against the same operations on the CPU."""

from collections.abc import Callable
from functools import partial
from typing import Any

import client
import cv2
import numpy as np
from numpy.testing import assert_allclose

HEIGHT, WIDTH = 94, 126
AFFINE = np.array([[0.9, 0.2, -3.0], [-0.1, 1.1, 4.0]])
PERSPECTIVE = np.array([[0.9, 0.2, -3.0], [-0.1, 1.1, 4.0], [0.0005, 0.0002, 1.0]])

random = np.random.default_rng(1)


def picture(channels: int, dtype: str) -> Any:
    noise = random.uniform(1, 255, (HEIGHT, WIDTH, channels))
    return noise.astype(dtype).squeeze()


def compare(operation: Callable[[Any, Any], Any], channels: int, dtype: str, tolerance: float) -> None:
    a, b = picture(channels, dtype), picture(channels, dtype)
    actual, expected = operation(cv2.UMat(a), cv2.UMat(b)), operation(a, b)
    for got, wanted in zip(actual, expected, strict=True) if isinstance(actual, tuple) else [(actual, expected)]:
        assert_allclose(got.get().astype(float), wanted.astype(float), rtol=1e-6, atol=tolerance)


def check(
    operation: Callable[[Any, Any], Any], channels: int = 3, dtype: str = "uint8", tolerance: float = 0
) -> client.Check:
    """A tolerance is for where OpenCV's kernel rounds differently from its CPU code, on any device."""
    return partial(compare, operation, channels, dtype, tolerance)


def window(image: Any) -> Any:
    return cv2.UMat(image, (5, 60), (3, 100)) if isinstance(image, cv2.UMat) else image[5:60, 3:100]


def colour(code: int, channels: int = 3, tolerance: float = 0) -> client.Check:
    return check(lambda a, _: cv2.cvtColor(a, code), channels, tolerance=tolerance)


def resize(size: tuple[int, int], how: int, tolerance: float = 1) -> client.Check:
    return check(lambda a, _: cv2.resize(a, size, interpolation=how), tolerance=tolerance)


def masked_add(a: Any, b: Any) -> Any:
    mask = cv2.compare(cv2.extractChannel(b, 0), cv2.extractChannel(a, 1), cv2.CMP_GT)
    return cv2.add(a, b, dst=cv2.bitwise_not(a), mask=mask)


client.main(
    {
        "add": check(cv2.add),
        "add_grey": check(cv2.add, 1),
        "add_float": check(cv2.add, 1, "float32"),
        "add_window": check(lambda a, b: cv2.add(window(a), window(b))),
        "add_in_place": check(lambda a, b: cv2.add(a, b, dst=a)),
        "add_masked": check(masked_add),
        "subtract": check(cv2.subtract, 4, "int16"),
        "multiply": check(cv2.multiply, 3, "float32"),
        "divide": check(cv2.divide, 1, "float32"),
        "absdiff": check(cv2.absdiff),
        "weighted": check(lambda a, b: cv2.addWeighted(a, 0.3, b, 0.6, 5), tolerance=1),
        "bitwise": check(cv2.bitwise_xor),
        "minimum": check(cv2.min),
        "scale": check(lambda a, _: cv2.convertScaleAbs(a, alpha=1.5, beta=-20), tolerance=1),
        "sqrt": check(lambda a, _: cv2.sqrt(a), 1, "float32"),
        "log": check(lambda a, _: cv2.log(a), 1, "float32", 1e-5),
        "magnitude": check(cv2.magnitude, 1, "float32"),
        "threshold": check(lambda a, _: cv2.threshold(a, 100, 255, cv2.THRESH_BINARY)[1], 1),
        "threshold_float": check(lambda a, _: cv2.threshold(a, 100, 255, cv2.THRESH_TRUNC)[1], 1, "float32"),
        "grey": colour(cv2.COLOR_BGR2GRAY),
        "rgb": colour(cv2.COLOR_BGR2RGB),
        "rgba": colour(cv2.COLOR_BGR2RGBA),
        "from_grey": colour(cv2.COLOR_GRAY2BGR, 1),
        "hsv": colour(cv2.COLOR_BGR2HSV),
        "ycrcb": colour(cv2.COLOR_BGR2YCrCb),
        "to_i420": colour(cv2.COLOR_BGR2YUV_I420, tolerance=1),
        "from_nv12": check(
            lambda a, _: cv2.cvtColor(cv2.resize(a, (64, 72), interpolation=cv2.INTER_NEAREST), cv2.COLOR_YUV2BGR_NV12),
            1,
            tolerance=1,
        ),
        "split": check(lambda a, _: tuple(cv2.split(a))),
        "merge": check(lambda a, b: cv2.merge([a, b, a]), 1),
        "flip_rows": check(lambda a, _: cv2.flip(a, 0)),
        "flip_columns": check(lambda a, _: cv2.flip(a, 1)),
        "flip_both": check(lambda a, _: cv2.flip(a, -1), 1),
        "resize_nearest": resize((252, 188), cv2.INTER_NEAREST, 0),
        "resize_linear": resize((200, 150), cv2.INTER_LINEAR),
        "resize_halve": resize((63, 47), cv2.INTER_AREA),
        "resize_area": resize((50, 40), cv2.INTER_AREA),
        "warp_affine": check(lambda a, _: cv2.warpAffine(a, AFFINE, (WIDTH, HEIGHT)), tolerance=1),
        "warp_perspective": check(lambda a, _: cv2.warpPerspective(a, PERSPECTIVE, (WIDTH, HEIGHT)), 1, tolerance=1),
    }
)
