"""PyOpenCL's arrays, maths, generated kernels and parallel algorithms, against NumPy."""

from collections.abc import Callable
from functools import partial
from typing import Any

import client
import numpy as np
import pyopencl as cl
import pyopencl.array as cl_array
from numpy.testing import assert_allclose, assert_array_equal
from pyopencl import algorithm, clmath, clrandom
from pyopencl.bitonic_sort import BitonicSort
from pyopencl.elementwise import ElementwiseKernel
from pyopencl.reduction import ReductionKernel
from pyopencl.scan import ExclusiveScanKernel, GenericScanKernel

N = 10_007
# More than PyOpenCL launches work-items for, so that its loops go round.
MANY = 1_000_003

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
    x, y = (random.integers(-1000, 1000, MANY, np.int32) for _ in range(2))
    on_device = cl_array.to_device(queue, y)
    kernel(np.int32(3), cl_array.to_device(queue, x), on_device, range=selection)
    chosen = np.arange(selection.start, selection.stop, selection.step) if selection else np.arange(MANY)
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


def integers(length: int = N, dtype: str = "int32") -> tuple[Any, Any]:
    """The same numbers on the host and on the device."""
    x = random.integers(0, 1000, length).astype(dtype)
    return x, cl_array.to_device(queue, x)


def reduction(name: str, dtype: str, length: int = N) -> None:
    """Whole numbers keep the sums of floats exact in any order."""
    x, on_device = integers(length, dtype)
    assert_array_equal(getattr(cl_array, name)(on_device).get(), getattr(np, name)(x))


def dot() -> None:
    a, b = (random.uniform(0, 1, N).astype(np.float32) for _ in range(2))
    actual = cl_array.dot(cl_array.to_device(queue, a), cl_array.to_device(queue, b)).get()
    assert_allclose(actual, np.dot(a.astype(float), b), rtol=1e-6)


def own_reduction() -> None:
    kernel = ReductionKernel(context, np.int32, "0", "a ^ b", "x[i] * i", "const int *x")
    x, on_device = integers()
    assert_array_equal(kernel(on_device, return_event=False).get(), np.bitwise_xor.reduce(x * np.arange(N)))


def cumulative_sum(dtype: str, length: int = N) -> None:
    x, on_device = integers(length, dtype)
    assert_array_equal(cl_array.cumsum(on_device).get(), np.cumsum(x))


def exclusive_scan() -> None:
    x, on_device = integers()
    ExclusiveScanKernel(context, x.dtype, "a + b", "0")(on_device)
    assert_array_equal(on_device.get(), np.cumsum(x) - x)


def segmented_scan() -> None:
    kernel = GenericScanKernel(
        context,
        np.int32,
        arguments="const int *x, int *out",
        input_expr="x[i]",
        scan_expr="across_seg_boundary ? b : a + b",
        neutral="0",
        is_segment_start_expr="x[i] < 5",
        output_statement="out[i] = item;",
    )
    (x, on_device), out = integers(), cl_array.empty(queue, N, np.int32)
    kernel(on_device, out)
    assert_array_equal(out.get(), np.concatenate([np.cumsum(part) for part in np.split(x, np.flatnonzero(x < 5))]))


def copy_if() -> None:
    x, on_device = integers()
    kept, count, _ = algorithm.copy_if(on_device, "ary[i] > 700")
    assert_array_equal(kept.get()[: int(count.get())], x[x > 700])


def unique() -> None:
    x = np.sort(integers()[0])
    kept, count, _ = algorithm.unique(cl_array.to_device(queue, x))
    assert_array_equal(kept.get()[: int(count.get())], np.unique(x))


def radix_sort() -> None:
    sort = algorithm.RadixSort(context, "int *keys, int *values", key_expr="keys[i]", sort_arg_names=["keys", "values"])
    x, on_device = integers()
    (keys, values), _ = sort(on_device, cl_array.arange(queue, N, dtype=np.int32), key_bits=10)
    assert_array_equal(keys.get(), np.sort(x))
    assert_array_equal(values.get(), np.argsort(x, kind="stable"))


def bitonic_sort() -> None:
    x, on_device = integers(4096, "float32")
    assert_array_equal(BitonicSort(context)(on_device)[0].get(), np.sort(x))  # type: ignore[no-untyped-call]


def philox(generator: Any) -> None:
    """Against Philox 4x32-10, by Salmon and others (2011). For so few numbers, each four have their index as a key."""
    actual = generator(context, key=[5], counter=[1, 2, 3, 4]).uniform(queue, 1003, np.int32, a=0, b=1 << 30).get()
    words: list[Any] = [np.full(251, word, np.uint64) for word in (1, 2, 3, 4, 5)]
    (a, b, c, d, high), low = words, np.arange(251, dtype=np.uint64)
    for _ in range(10):
        first, second = a * 0xD2511F53, c * 0xCD9E8D57
        a, b, c, d = (second >> 32) ^ b ^ low, second % 2**32, (first >> 32) ^ d ^ high, first % 2**32
        low, high = (low + 0x9E3779B9) % 2**32, (high + 0xBB67AE85) % 2**32
    assert_array_equal(actual, np.stack([a, b, c, d], axis=-1).ravel()[:1003] >> 2)


def random_numbers(generator: Any, distribution: str, mean: float, deviation: float) -> None:
    """These depend on how many work-items PyOpenCL launches, so only their statistics are compared."""
    x = getattr(generator(context, seed=7), distribution)(queue, N, np.float32).get()
    assert len(np.unique(x)) > 0.99 * N
    assert_allclose([x.mean(), x.std()], [mean, deviation], atol=4 * deviation / N**0.5)


CHECKS: dict[str, client.Check] = {
    "own_kernel": own_kernel,
    "add": partial(same_as_numpy, lambda a, b: a + b),
    "add_short": partial(same_as_numpy, lambda a, b: a + b, length=5),
    "add_million": partial(same_as_numpy, lambda a, b: a + b, length=MANY),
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
    "elementwise_range": partial(elementwise, slice(5, 900_000, 3)),
    "elementwise_backwards": partial(elementwise, slice(900_000, 5, -2)),
}
CHECKS |= {
    name: partial(maths, name, getattr(np, name)) for name in ("sin", "cos", "exp", "log", "sqrt", "tanh", "floor")
}
# These use local memory, barriers or scatter.
CHECKS |= {
    "sum": partial(reduction, "sum", "float32"),
    "sum_long": partial(reduction, "sum", "int64"),
    "sum_million": partial(reduction, "sum", "int32", MANY),
    "max": partial(reduction, "max", "float32"),
    "min": partial(reduction, "min", "int16"),
    "dot": dot,
    "own_reduction": own_reduction,
    "cumsum": partial(cumulative_sum, "int32"),
    "cumsum_long": partial(cumulative_sum, "int32", 2 * MANY),
    "cumsum_float": partial(cumulative_sum, "float32"),
    "exclusive_scan": exclusive_scan,
    "segmented_scan": segmented_scan,
    "copy_if": copy_if,
    "unique": unique,
    "radix_sort": radix_sort,
    "bitonic_sort": bitonic_sort,
    "philox": partial(philox, clrandom.PhiloxGenerator),
    "philox_uniform": partial(random_numbers, clrandom.PhiloxGenerator, "uniform", 0.5, 12**-0.5),
    "threefry_normal": partial(random_numbers, clrandom.ThreefryGenerator, "normal", 0, 1),
}

client.main(CHECKS)
