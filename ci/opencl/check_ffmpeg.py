"""FFmpeg's OpenCL filters, against the same filters on PoCL."""

import os
import subprocess
from functools import partial

import client
import numpy as np
from numpy.testing import assert_allclose

POCL = "/etc/OpenCL/vendors/pocl.icd"
PICTURE = "testsrc2=size=162x122:rate=2:duration=1"
# FFmpeg's `geq` makes the coordinates that `remap` reads.
MAP = "nullsrc=size=162x122:rate=2:duration=1,format=gray16,geq"


def frames(graph: str, pixels: str, environment: dict[str, str]) -> bytes:
    command = ["ffmpeg", "-v", "error", "-init_hw_device", "opencl=cl:0.0", "-filter_hw_device", "cl"]
    command += ["-filter_complex", f"{PICTURE},format={pixels},hwupload{graph},hwdownload,format={pixels}"]
    command += ["-f", "rawvideo", "-"]
    return subprocess.run(command, env=os.environ | environment, stdout=subprocess.PIPE, check=True).stdout


def compare(graph: str, pixels: str = "yuv420p") -> None:
    actual, expected = (
        np.frombuffer(frames(graph, pixels, environment), np.uint8).astype(int)
        for environment in ({}, {"OCL_ICD_VENDORS": POCL})
    )
    assert expected.size > 0
    # OpenCL lets `write_imagef` round either way when a value is close to half way.
    assert_allclose(actual, expected, rtol=0, atol=1)


def with_second(source: str, pixels: str, name: str) -> str:
    return f"[a];{source},format={pixels},hwupload[b];[a][b]{name}"


BARS = "smptebars=size=162x122:rate=2:duration=1"
LOGO = "testsrc2=size=40x30:rate=2:duration=1:alpha=128"

client.main(
    {
        "avgblur": partial(compare, ",avgblur_opencl=sizeX=3"),
        "boxblur": partial(compare, ",boxblur_opencl=luma_radius=2"),
        "colorkey": partial(compare, ",colorkey_opencl=color=red:similarity=0.3:blend=0.2", "rgba"),
        "convolution": partial(compare, ",convolution_opencl=0m='0 -1 0 -1 5 -1 0 -1 0'"),
        "dilation": partial(compare, ",dilation_opencl"),
        "erosion": partial(compare, ",erosion_opencl"),
        "overlay": partial(compare, with_second(LOGO, "yuv420p", "overlay_opencl=x=20:y=10")),
        # Anywhere else, FFmpeg 5.1 reads outside the alpha plane with a sampler that leaves that undefined.
        "overlay_alpha": partial(compare, with_second(LOGO, "yuva420p", "overlay_opencl=x=0:y=0")),
        "pad": partial(compare, ",pad_opencl=w=200:h=150:x=10:y=8:color=blue"),
        "prewitt": partial(compare, ",prewitt_opencl"),
        "remap": partial(
            compare, f"[a];{MAP}=W-1-X,hwupload[x];{MAP}=Y/2,hwupload[y];[a][x][y]remap_opencl=interp=near", "rgba"
        ),
        "roberts": partial(compare, ",roberts_opencl"),
        "sobel": partial(compare, ",sobel_opencl"),
        "transpose": partial(compare, ",transpose_opencl=dir=clock"),
        "xfade": partial(compare, with_second(BARS, "yuv420p", "xfade_opencl=transition=fade:duration=1")),
    }
)
