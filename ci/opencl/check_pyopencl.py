"""PyOpenCL's arrays, maths and generated kernels, against NumPy."""

from collections.abc import Callable
from functools import partial
from typing import Any

import client
import numpy as np
import pyopencl as cl
import pyopencl.array as cl_array
from numpy.testing import assert_allclose, assert_array_equal
from pyopencl import clmath
from pyopencl.elementwise import ElementwiseKernel

# More than PyOpenCL launches work-items for, so that its loops go round.
N = 10_007

context = cl.Context(cl.get_platforms()[0].get_devices())
queue = cl.CommandQueue(context)
random = np.random.default_rng(1)


def same_as_numpy(operation: Callable[[Any, Any], Any], dtype: str = "float32", length: int = N) -> None:
    a, b = (random.uniform(1, 100, length).astype(dtype) for _ in range(2))
    actual = operation(cl_array.to_device(queue, a), cl_array.to_device(queue, b)).get()
    assert_allclose(actual, operation(a, b), rtol=1e-6 if actual.dtype.kind == "f" else 0)


def maths(name: str, reference: Callable[[Any], Any]) -> None:
    x = random.uniform(0.1, 20, N).astype(np.float32)
    assert_allclose(getattr(clmath, name)(cl_array.to_device(queue, x)).get(), reference(x), rtol=2e-6, atol=1e-7)


def add_in_place(a: Any, b: Any) -> Any:
    a += b
    a *= a
    return a


def assign_slice(a: Any, b: Any) -> Any:
    a[3:5001] = a[3:5001] + b[7:5005]
    a[5003:6000].fill(9)
    return a


def own_kernel() -> None:
    source = """kernel void transpose(global const float *in, global float *out, int w, int h) {
        int x = get_global_id(0), y = get_global_id(1);
        out[x * h + y] = in[y * w + x];
    }"""
    matrix = random.random((37, 61), np.float32)
    given, made = cl_array.to_device(queue, matrix), cl_array.empty(queue, (61, 37), np.float32)
    # The second build loads the binary that the first has cached.
    for _ in range(2):
        kernel = cl.Program(context, source).build().transpose
        kernel(queue, (61, 37), None, given.data, made.data, np.int32(61), np.int32(37))
        assert_array_equal(made.get(), matrix.T)


def elementwise(selection: slice | None = None) -> None:
    kernel = ElementwiseKernel(context, "int a, int *x, int *y", "y[i] += a * x[i] + i")
    x, y = (random.integers(-1000, 1000, N, np.int32) for _ in range(2))
    on_device = cl_array.to_device(queue, y)
    kernel(np.int32(3), cl_array.to_device(queue, x), on_device, range=selection)
    chosen = np.arange(selection.start, selection.stop, selection.step) if selection else np.arange(N)
    y[chosen] += (3 * x[chosen] + chosen).astype(np.int32)
    assert_array_equal(on_device.get(), y)


def arange() -> None:
    assert_array_equal(cl_array.arange(queue, 5, 3 * N, 3, dtype=np.int32).get(), np.arange(5, 3 * N, 3))


def take() -> None:
    x, indices = random.random(N, np.float32), random.integers(0, N, 5000, np.int32)
    assert_array_equal(
        cl_array.take(cl_array.to_device(queue, x), cl_array.to_device(queue, indices)).get(), x[indices]
    )


def choose() -> None:
    a, b = (random.standard_normal(N, np.float32) for _ in range(2))
    x, y = cl_array.to_device(queue, a), cl_array.to_device(queue, b)
    assert_array_equal(cl_array.if_positive(x, x, y).get(), np.where(a > 0, a, b))
    assert_array_equal(cl_array.maximum(x, y).get(), np.maximum(a, b))


def reverse() -> None:
    x = random.random(N, np.float32)
    assert_array_equal(cl_array.to_device(queue, x).reverse().get(), x[::-1])


def complex_product() -> None:
    a, b = (random.uniform(1, 2, 2 * N).astype(np.float32).view(np.complex64) for _ in range(2))
    assert_allclose((cl_array.to_device(queue, a) * cl_array.to_device(queue, b)).get(), a * b, rtol=1e-6)


CHECKS: dict[str, client.Check] = {
    "own_kernel": own_kernel,
    "add": partial(same_as_numpy, lambda a, b: a + b),
    "add_short": partial(same_as_numpy, lambda a, b: a + b, length=5),
    "add_million": partial(same_as_numpy, lambda a, b: a + b, length=1_000_003),
    "arithmetic": partial(same_as_numpy, lambda a, b: (np.float32(2) * a + np.float32(1)) * b / a),
    "power": partial(same_as_numpy, lambda a, b: a ** (b / np.float32(50))),
    "negate": partial(same_as_numpy, lambda a, _: abs(-a)),
    "compare": partial(same_as_numpy, lambda a, b: a < b),
    "convert": partial(same_as_numpy, lambda a, _: a.astype(np.int16)),
    "int32": partial(same_as_numpy, lambda a, b: (a * b - a) ^ b, "int32"),
    "int64": partial(same_as_numpy, lambda a, b: a * b * a + b, "int64"),
    "uint8": partial(same_as_numpy, lambda a, b: a * b + a, "uint8"),
    "in_place": partial(same_as_numpy, add_in_place),
    "slices": partial(same_as_numpy, assign_slice),
    "byte_slices": partial(same_as_numpy, assign_slice, "uint8"),
    "complex": complex_product,
    "arange": arange,
    "take": take,
    "choose": choose,
    "reverse": reverse,
    "elementwise": elementwise,
    "elementwise_range": partial(elementwise, slice(5, 9000, 3)),
    "elementwise_backwards": partial(elementwise, slice(9000, 5, -2)),
}
CHECKS |= {
    name: partial(maths, name, getattr(np, name)) for name in ("sin", "cos", "exp", "log", "sqrt", "tanh", "floor")
}

client.main(CHECKS)
