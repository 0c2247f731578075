"""CLBlast's routines, called through its C interface on PyOpenCL's buffers, against NumPy."""

import ctypes
from functools import partial
from typing import Any

import client
import numpy as np
import pyopencl as cl
import pyopencl.array as cl_array
from numpy.testing import assert_allclose, assert_array_equal

ROW_MAJOR, AS_IT_IS, TRANSPOSED = ctypes.c_int(101), ctypes.c_int(111), ctypes.c_int(112)

clblast = ctypes.CDLL("libclblast.so.1")
queue = cl.CommandQueue(cl.Context(cl.get_platforms()[0].get_devices()))
random = np.random.default_rng(1)


def c_value(argument: Any) -> Any:
    if isinstance(argument, cl_array.Array):
        assert isinstance(argument.data, cl.Buffer)
        return ctypes.c_void_p(argument.data.int_ptr)
    if isinstance(argument, float):
        return ctypes.c_float(argument)
    return ctypes.c_size_t(argument) if isinstance(argument, int) else argument


def call(routine: str, *arguments: Any) -> None:
    handle = ctypes.c_void_p(queue.int_ptr)
    status = getattr(clblast, f"CLBlastS{routine}")(*map(c_value, arguments), ctypes.byref(handle), None)
    assert status == 0, f"CLBlast's status is {status}"


def numbers(*shape: int) -> tuple[Any, Any]:
    """The same numbers on the host and on the device. They are eighths, so that sums are exact in any order."""
    x = random.integers(0, 8, shape).astype(np.float32) / 8
    return x.astype(float), cl_array.to_device(queue, x)


def gemm(m: int, n: int, k: int, transposes_b: bool = False) -> None:
    (a, a_there), (c, c_there) = numbers(m, k), numbers(m, n)
    b, b_there = numbers(n, k) if transposes_b else numbers(k, n)
    how = TRANSPOSED if transposes_b else AS_IT_IS
    call("gemm", ROW_MAJOR, AS_IT_IS, how, m, n, k, 1.5, a_there, 0, k, b_there, 0, b.shape[1], 0.5, c_there, 0, n)
    assert_array_equal(c_there.get(), 1.5 * a @ (b.T if transposes_b else b) + 0.5 * c)


def gemv(m: int, n: int) -> None:
    (a, a_there), (x, x_there), (y, y_there) = numbers(m, n), numbers(n), numbers(m)
    call("gemv", ROW_MAJOR, AS_IT_IS, m, n, 1.5, a_there, 0, n, x_there, 0, 1, 0.5, y_there, 0, 1)
    assert_array_equal(y_there.get(), 1.5 * a @ x + 0.5 * y)


def dot(n: int) -> None:
    (x, x_there), (y, y_there), (_, result) = numbers(n), numbers(n), numbers(1)
    call("dot", n, result, 0, x_there, 0, 1, y_there, 0, 1)
    assert_array_equal(result.get(), x @ y)


def norm(n: int) -> None:
    (x, x_there), (_, result) = numbers(n), numbers(1)
    call("nrm2", n, result, 0, x_there, 0, 1)
    assert_allclose(result.get(), np.linalg.norm(x), rtol=1e-6)


client.main(
    {
        "gemm": partial(gemm, 64, 64, 64),
        "gemm_odd": partial(gemm, 37, 61, 45, transposes_b=True),
        "gemm_large": client.Launching(partial(gemm, 900, 900, 900), "Xgemm"),
        "gemv": partial(gemv, 300, 130),
        "dot": partial(dot, 100_003),
        "norm": partial(norm, 100_003),
    }
)
