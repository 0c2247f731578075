"""Times one of PyOpenCL's algorithms on PoCL, and prints the best time in seconds for each length."""

import argparse
import time
from collections.abc import Callable

import numpy as np
import pyopencl as cl
from pyopencl import algorithm, array, scan

TURN_SECONDS = 0.15
LONG_SECONDS = 5

Operator = Callable[[array.Array], object]


def scanner(context: cl.Context) -> Operator:
    kernel = scan.InclusiveScanKernel(context, np.dtype(np.uint32), "a + b", neutral="0")
    return lambda items: kernel(items, array.empty_like(items))


def sorter(context: cl.Context) -> Operator:
    sort = algorithm.RadixSort(context, "unsigned *keys", "keys[i]", ["keys"])
    return lambda items: sort(items, key_bits=32)


OPERATORS: dict[str, Callable[[cl.Context], Operator]] = {
    "sum": lambda _: array.sum,
    "dot": lambda _: lambda items: array.dot(items, items),
    "scan": scanner,
    "filter": lambda _: lambda items: algorithm.copy_if(items, "ary[i] % 2 == 0"),
    "sort": sorter,
}


def best_time(queue: cl.CommandQueue, operator: Operator, items: array.Array) -> float:
    """The first run may compile. It stands alone only if it is so long that that would hardly show."""
    times: list[float] = []
    while sum(times[1:]) < TURN_SECONDS and sum(times) < LONG_SECONDS:
        start = time.perf_counter()
        operator(items)
        queue.finish()
        times.append(time.perf_counter() - start)
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("operator", choices=OPERATORS)
    parser.add_argument("lengths", type=int, nargs="+")
    arguments = parser.parse_args()

    platforms = [platform for platform in cl.get_platforms() if platform.name == "Portable Computing Language"]
    if not platforms:
        parser.exit(1, "PoCL is not installed\n")
    context = cl.Context(platforms[0].get_devices()[:1])
    queue = cl.CommandQueue(context)
    operator = OPERATORS[arguments.operator](context)
    operator(array.zeros(queue, 1, np.uint32))
    for length in arguments.lengths:
        items = array.to_device(queue, np.random.default_rng(0).integers(1 << 32, size=length, dtype=np.uint32))
        print(best_time(queue, operator, items))


if __name__ == "__main__":
    main()
