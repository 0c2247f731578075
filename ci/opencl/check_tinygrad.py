"""tinygrad's operations, with the kernels that its optimiser picks, against NumPy."""

import os
from collections.abc import Callable
from functools import partial
from typing import Any

import client
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.testing import assert_allclose

# tinygrad reads its settings when it is imported.
os.environ |= {"DEV": "CL", "NOOPT": "0", "CACHELEVEL": "0"}
from tinygrad.tensor import Tensor

random = np.random.default_rng(1)


def compare(operation: Callable[..., Any], reference: Callable[..., Any], *shapes: tuple[int, ...]) -> None:
    inputs = [random.uniform(-1, 1, shape).astype(np.float32) for shape in shapes]
    expected = reference(*(x.astype(float) for x in inputs))
    # The order of a sum is tinygrad's choice, so the error is measured against the largest result.
    assert_allclose(operation(*map(Tensor, inputs)).numpy(), expected, rtol=0, atol=2e-6 * np.abs(expected).max())


def same(operation: Callable[..., Any], *shapes: tuple[int, ...]) -> client.Check:
    """For what NumPy spells as tinygrad does."""
    return partial(compare, operation, operation, *shapes)


def softmax(x: Any) -> Any:
    return np.exp(x) / np.exp(x).sum(-1, keepdims=True)


def layer_norm(x: Any) -> Any:
    return (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-5)


def convolution(x: Any, weights: Any) -> Any:
    windows = sliding_window_view(np.pad(x, [(0, 0), (0, 0), (1, 1), (1, 1)]), (3, 3), (2, 3))
    return np.maximum(np.einsum("nchwij,ocij->nohw", windows, weights), 0)


def gradient(x: Any, weights: Any) -> Any:
    return (x @ weights).relu().square().mean().gradient(weights)[0]


def gradient_by_hand(x: Any, weights: Any) -> Any:
    active = np.maximum(x @ weights, 0)
    return x.T @ (2 * active / active.size)


# The sizes give some kernel of each over 256 work-items, since the host may run a smaller launch.
client.main(
    {
        "arithmetic": same(lambda a, b: a * b + a, (64, 48), (64, 48)),
        "sum": same(lambda a: (a * a).sum(), (512, 512)),
        "row_maxima": same(lambda a: a.max(axis=1), (32, 256)),
        "argmax": same(lambda a: a.argmax(axis=1), (64, 128)),
        "cumsum": same(lambda a: a.cumsum(axis=0), (600,)),
        "transpose": same(lambda a: a.T + 1, (64, 96)),
        "matmul": same(lambda a, b: a @ b, (64, 96), (96, 128)),
        "matvec": same(lambda a, b: a @ b, (1, 256), (256, 512)),
        "softmax": partial(compare, Tensor.softmax, softmax, (16, 256)),
        "layer_norm": partial(compare, Tensor.layernorm, layer_norm, (16, 256)),
        "conv2d": partial(
            compare, lambda x, w: x.conv2d(w, padding=1).relu(), convolution, (2, 4, 16, 16), (8, 4, 3, 3)
        ),
        "max_pool": partial(
            compare, Tensor.max_pool2d, lambda x: x.reshape(2, 4, 8, 2, 8, 2).max((3, 5)), (2, 4, 16, 16)
        ),
        "attention": partial(
            compare,
            Tensor.scaled_dot_product_attention,
            lambda q, k, v: softmax(q @ k.swapaxes(-1, -2) / 4) @ v,
            *[(1, 2, 32, 16)] * 3,
        ),
        "gradient": partial(compare, gradient, gradient_by_hand, (32, 64), (64, 16)),
    }
)
