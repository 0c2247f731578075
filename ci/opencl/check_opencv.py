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
SHARPEN = np.array([[0, -1, 0], [-1, 5, -1], [0, -1, 0]], np.float32)
UNEVEN = np.arange(-6, 9, dtype=np.float32).reshape(3, 5) / 16
DISC = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))
GAMMA = (255 * np.linspace(0, 1, 256) ** 0.45).astype(np.uint8)


def picture(seed: int, channels: int, dtype: str) -> Any:
    noise = np.random.default_rng(seed).uniform(1, 255, (HEIGHT, WIDTH, channels))
    return noise.astype(dtype).squeeze()


def scene() -> Any:
    """A grey picture with edges and corners, and a little noise."""
    random = np.random.default_rng(2)
    image = np.full((HEIGHT, WIDTH), 90, np.uint8)
    for x, y, size, shade in random.integers((0, 0, 6, 20), (WIDTH, HEIGHT, 30, 220), (12, 4)).tolist():
        cv2.rectangle(image, (x, y), (x + size, y + size // 2), shade, cv2.FILLED)
        cv2.circle(image, (WIDTH - x, y), size // 3, 240 - shade, cv2.FILLED)
    return image + random.integers(0, 12, image.shape, np.uint8)


def assert_same(actual: Any, expected: Any, tolerance: float) -> None:
    for got, wanted in zip(actual, expected, strict=True) if isinstance(actual, tuple) else [(actual, expected)]:
        values = got.get() if isinstance(got, cv2.UMat) else got
        assert_allclose(np.asarray(values, float), np.asarray(wanted, float), rtol=1e-6, atol=tolerance)


def compare(operation: Callable[[Any, Any], Any], channels: int, dtype: str, tolerance: float) -> None:
    a, b = picture(0, channels, dtype), picture(1, channels, dtype)
    assert_same(operation(cv2.UMat(a), cv2.UMat(b)), operation(a, b), tolerance)


def check(
    operation: Callable[[Any, Any], Any], channels: int = 3, dtype: str = "uint8", tolerance: float = 0
) -> client.Check:
    """A tolerance is for where OpenCV's kernel rounds differently from its CPU code, on any device."""
    return partial(compare, operation, channels, dtype, tolerance)


def on_scene(operation: Callable[[Any], Any], tolerance: float = 0) -> client.Check:
    return lambda: assert_same(operation(cv2.UMat(scene())), operation(scene()), tolerance)


def fast_corners(image: Any, suppress: bool = True) -> Any:
    """They come in no order, and have a score only if weaker neighbours are suppressed."""
    corners = cv2.FastFeatureDetector.create(25, suppress).detect(image)
    assert len(corners) > 20
    return sorted((*corner.pt, corner.response * suppress) for corner in corners)


def tiled(image: Any) -> Any:
    """Three by three copies. A kernel with a work-item for each column then has too many for the host to run it."""
    if isinstance(image, cv2.UMat):
        return cv2.UMat(tiled(image.get()))
    return cv2.repeat(image, 3, 3)


def look_up(image: Any) -> Any:
    return cv2.LUT(image, cv2.UMat(GAMMA) if isinstance(image, cv2.UMat) else GAMMA)


def window(image: Any) -> Any:
    return cv2.UMat(image, (5, 60), (3, 100)) if isinstance(image, cv2.UMat) else image[5:60, 3:100]


def colour(code: int, channels: int = 3, tolerance: float = 0) -> client.Check:
    return check(lambda a, _: cv2.cvtColor(a, code), channels, tolerance=tolerance)


def resize(size: tuple[int, int], how: int, tolerance: float = 1) -> client.Check:
    return check(lambda a, _: cv2.resize(a, size, interpolation=how), tolerance=tolerance)


def masked_add(a: Any, b: Any) -> Any:
    mask = cv2.compare(cv2.extractChannel(b, 0), cv2.extractChannel(a, 1), cv2.CMP_GT)
    return cv2.add(a, b, dst=cv2.bitwise_not(a), mask=mask)


CHECKS: dict[str, client.Check] = {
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

# These use local memory, barriers or atomics.
CHECKS |= {
    "gaussian_3": check(lambda a, _: cv2.GaussianBlur(a, (3, 3), 0), 1, tolerance=1),
    "gaussian_5_colour": check(lambda a, _: cv2.GaussianBlur(a, (5, 5), 1.2), tolerance=1),
    "gaussian_float": check(lambda a, _: cv2.GaussianBlur(a, (9, 9), 2), 1, "float32", 1e-4),
    "blur": check(lambda a, _: cv2.blur(a, (5, 5)), 1),
    "blur_colour": check(lambda a, _: cv2.blur(tiled(a), (3, 3))),
    "sobel": check(lambda a, _: cv2.Sobel(a, cv2.CV_16S, 1, 0), 1),
    "sobel_float": check(lambda a, _: cv2.Sobel(a, cv2.CV_32F, 0, 1, ksize=5), 1),
    "filter2d": check(lambda a, _: cv2.filter2D(a, -1, SHARPEN), 1),
    "filter2d_float": check(lambda a, _: cv2.filter2D(a, -1, UNEVEN), 3, "float32", 1e-4),
    "median_3": check(lambda a, _: cv2.medianBlur(a, 3), 1),
    "median_5_colour": check(lambda a, _: cv2.medianBlur(a, 5)),
    "erode": check(lambda a, _: cv2.erode(a, np.ones((3, 3), np.uint8)), 1),
    "dilate_colour": check(lambda a, _: cv2.dilate(a, DISC)),
    "morphological_gradient": check(lambda a, _: cv2.morphologyEx(a, cv2.MORPH_GRADIENT, DISC), 1),
    "canny": on_scene(lambda a: cv2.Canny(a, 60, 150)),
    # On PoCL too, a pixel in the last column differs from the CPU's.
    "canny_l2": on_scene(lambda a: window(cv2.Canny(a, 50, 120, L2gradient=True))),
    "equalize": on_scene(cv2.equalizeHist),
    "clahe": on_scene(lambda a: cv2.createCLAHE(2.0, (4, 4)).apply(a), 1),
    "lut": check(lambda a, _: look_up(a), 1),
    "lut_colour": check(lambda a, _: look_up(a)),
    "integral": check(lambda a, _: cv2.integral(tiled(a)), 1),
    "sum": check(lambda a, _: cv2.sumElems(a)),
    "sum_float": check(lambda a, _: cv2.sumElems(a), 1, "float32"),
    "min_max": check(lambda a, _: cv2.minMaxLoc(a), 1),
    "min_max_float": check(lambda a, _: cv2.minMaxLoc(a), 1, "float32"),
    "count_non_zero": check(lambda a, b: cv2.countNonZero(cv2.subtract(a, b)), 1),
    "pyr_down": check(lambda a, _: cv2.pyrDown(a), 1, tolerance=1),
    "pyr_down_colour": check(lambda a, _: cv2.pyrDown(a), tolerance=1),
    "transpose": check(lambda a, _: cv2.transpose(a), 1),
    "transpose_colour": check(lambda a, _: cv2.transpose(a)),
    "harris": on_scene(lambda a: cv2.cornerHarris(a, 2, 3, 0.04), 2e-9),
    "fast": on_scene(fast_corners),
    "fast_unsuppressed": on_scene(partial(fast_corners, suppress=False)),
}


STEPS = {
    "gaussian_3 gaussian_5_colour gaussian_float sobel sobel_float": "row_filter col_filter",
    "canny canny_l2": "stage1_with_sobel stage2_hysteresis getEdges",
    "equalize": "calculate_histogram calcLUT LUT",
    "clahe": "calcLut transform",
    "integral": "integral_sum_cols integral_sum_rows",
    "count_non_zero": "reduce",
    "morphological_gradient": "morph",
    "harris": "sobel3 corner",
    "fast": "FAST_findKeypoints FAST_nonmaxSupression",
}
CHECKS |= {name: client.Launching(CHECKS[name], kernels) for names, kernels in STEPS.items() for name in names.split()}

client.main(CHECKS)
