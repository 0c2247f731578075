"""Makes PyOpenCL's calls for the file tests. Each line of input is a JSON request, and gets one line in reply."""

import json
import sys
from collections.abc import Callable
from typing import Any

import pyopencl as cl

device = cl.get_platforms()[0].get_devices()[0]
context = cl.Context([device])
queue = cl.CommandQueue(context)

# A buffer's index, the bytes of a value, or a size of local memory.
Argument = int | list[int] | dict[str, int]

# A request names each of these by its index.
programs: list[cl.Program] = []
kernels: list[cl.Kernel] = []
buffers: list[cl.Buffer] = []


def build(text: str, options: str) -> int:
    programs.append(cl.Program(context, text).build(options))
    return len(programs) - 1


def kernel(program: int, name: str) -> int:
    kernels.append(cl.Kernel(programs[program], name))
    return len(kernels) - 1


def allocate(contents: list[int]) -> int:
    buffers.append(cl.Buffer(context, cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR, hostbuf=bytes(contents)))
    return len(buffers) - 1


def value(argument: Argument) -> Any:
    if isinstance(argument, dict):
        return cl.LocalMemory(argument["local"])
    return buffers[argument] if isinstance(argument, int) else bytes(argument)


def launch(
    kernel: int, extents: list[int], local: list[int] | None, offset: list[int], arguments: list[Argument]
) -> None:
    values = map(value, arguments)
    kernels[kernel](queue, tuple(extents), tuple(local) if local else None, *values, global_offset=tuple(offset)).wait()


def write(buffer: int, start: int, contents: list[int]) -> None:
    cl.enqueue_copy(queue, buffers[buffer], bytes(contents), dst_offset=start)


def read(buffer: int) -> list[int]:
    contents = bytearray(buffers[buffer].size)
    cl.enqueue_copy(queue, contents, buffers[buffer])
    return list(contents)


CALLS: dict[str, Callable[..., Any]] = {
    "device": lambda: device.name,
    "build": build,
    "kernel": kernel,
    "allocate": allocate,
    "launch": launch,
    "write": write,
    "read": read,
}

for line in sys.stdin:
    call, *arguments = json.loads(line)
    try:
        reply = {"value": CALLS[call](*arguments)}
    except cl.Error as error:
        reply = {"error": str(error)}
    print(json.dumps(reply), flush=True)
