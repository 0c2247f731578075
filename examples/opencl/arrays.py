"""An ordinary PyOpenCL program: array arithmetic, and a kernel of its own."""

import numpy as np
import pyopencl as cl
import pyopencl.array as cl_array
from pyopencl import clmath

SOURCE = """
kernel void smooth(global const float *in, global float *out, int n) {
    int i = get_global_id(0);
    out[i] = (in[max(i - 1, 0)] + in[i] + in[min(i + 1, n - 1)]) / 3;
}
"""


def main() -> None:
    platform = next(platform for platform in cl.get_platforms() if platform.name == "fragcl")
    context = cl.Context(platform.get_devices())
    queue = cl.CommandQueue(context)

    x = np.linspace(0, 10, 10_000, dtype=np.float32)
    wave = clmath.sin(cl_array.to_device(queue, x)) * np.float32(2)
    smoothed = cl_array.empty_like(wave)
    cl.Program(context, SOURCE).build().smooth(queue, x.shape, None, wave.data, smoothed.data, np.int32(x.size))

    expected = np.convolve(np.pad(2 * np.sin(x), 1, "edge"), np.ones(3) / 3, "valid")
    np.testing.assert_allclose(smoothed.get(), expected, atol=2e-6)
    print(f"{x.size} values from {queue.device.name} agree with NumPy")


if __name__ == "__main__":
    main()
