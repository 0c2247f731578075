"""FFmpeg's OpenCL filters, against the same filters on PoCL."""

import os
import subprocess
from functools import partial
from pathlib import Path

import client
from numpy.testing import assert_allclose

POCL = "/etc/OpenCL/vendors/pocl.icd"
PICTURE = "testsrc2=size=162x122:rate=2:duration=1"
# FFmpeg's `geq` makes the coordinates that `remap` reads.
MAP = "nullsrc=size=162x122:rate=2:duration=1,format=gray16,geq"


def frames(graph: str, environment: dict[str, str]) -> bytes:
    command = ["ffmpeg", "-v", "error", "-init_hw_device", "opencl=cl:0.0", "-filter_hw_device", "cl"]
    command += ["-filter_complex", graph, "-f", "rawvideo", "-"]
    return subprocess.run(command, env=os.environ | environment, stdout=subprocess.PIPE, check=True).stdout


def assert_same(actual: bytes, expected: bytes) -> None:
    assert expected
    # OpenCL lets `write_imagef` round either way when a value is close to half way.
    assert_allclose(list(actual), list(expected), rtol=0, atol=1)


def compare_graph(graph: str) -> None:
    assert_same(frames(graph, {}), frames(graph, {"OCL_ICD_VENDORS": POCL}))


def compare(filters: str, pixels: str = "yuv420p", source: str = PICTURE) -> None:
    compare_graph(f"{source},format={pixels},hwupload{filters},hwdownload,format={pixels}")


def unsharp(options: str) -> None:
    """Near the edges it reads outside the picture, with a sampler that leaves that undefined."""
    compare_graph(f"{PICTURE},hwupload,unsharp_opencl={options},hwdownload,format=yuv420p,crop=142:102:10:10")


def tone_map() -> None:
    """PoCL 3.1 has no two-channel images, so tonemap.nv12 holds what PoCL 7.1 makes of this graph.

    The filter counts on a new buffer being zeros, which took MALLOC_PERTURB_=255. A third frame would show a race in
    its last work-group.
    """
    source = "testsrc2=size=64x48:rate=3,trim=end_frame=2,format=p010"
    hdr = "setparams=color_primaries=bt2020:color_trc=smpte2084:colorspace=bt2020nc:range=tv"
    mapping = "tonemap_opencl=tonemap=hable:format=nv12:primaries=bt709:matrix=bt709"
    graph = f"{source},{hdr},hwupload,{mapping},hwdownload,format=nv12"
    assert_same(frames(graph, {}), Path(__file__).with_name("tonemap.nv12").read_bytes())


def with_second(source: str, pixels: str, name: str) -> str:
    return f"[a];{source},format={pixels},hwupload[b];[a][b]{name}"


BARS = "smptebars=size=162x122:rate=2:duration=1"
LOGO = "testsrc2=size=40x30:rate=2:duration=1:alpha=128"
SHAKY = "testsrc=size=176x144:rate=4:duration=1,crop=128:96:20+3*mod(n\\,2):20+n"
KERNELS = "source=ci/opencl/filters.cl"

client.main(
    {
        "avgblur": partial(compare, ",avgblur_opencl=sizeX=3"),
        "boxblur": partial(compare, ",boxblur_opencl=luma_radius=2"),
        "colorkey": partial(compare, ",colorkey_opencl=color=red:similarity=0.3:blend=0.2", "rgba"),
        "convolution": partial(compare, ",convolution_opencl=0m='0 -1 0 -1 5 -1 0 -1 0'"),
        "deshake": partial(compare, ",deshake_opencl", source=SHAKY),
        "dilation": partial(compare, ",dilation_opencl"),
        "erosion": partial(compare, ",erosion_opencl"),
        "nlmeans": partial(compare, ",nlmeans_opencl=s=8:p=3:r=5"),
        "openclsrc": partial(
            compare_graph,
            f"openclsrc={KERNELS}:kernel=rings:size=162x122:format=rgba,trim=end_frame=2,hwdownload,format=rgba",
        ),
        "overlay": partial(compare, with_second(LOGO, "yuv420p", "overlay_opencl=x=20:y=10")),
        # Anywhere else, FFmpeg 5.1 reads outside the alpha plane with a sampler that leaves that undefined.
        "overlay_alpha": partial(compare, with_second(LOGO, "yuva420p", "overlay_opencl=x=0:y=0")),
        "pad": partial(compare, ",pad_opencl=w=200:h=150:x=10:y=8:color=blue"),
        "prewitt": partial(compare, ",prewitt_opencl"),
        "program": partial(compare, f",program_opencl={KERNELS}:kernel=zoom"),
        "remap": partial(
            compare, f"[a];{MAP}=W-1-X,hwupload[x];{MAP}=Y/2,hwupload[y];[a][x][y]remap_opencl=interp=near", "rgba"
        ),
        "roberts": partial(compare, ",roberts_opencl"),
        "sobel": partial(compare, ",sobel_opencl"),
        "tonemap": tone_map,
        "transpose": partial(compare, ",transpose_opencl=dir=clock"),
        "unsharp": partial(unsharp, "lx=5:ly=5:la=1.5:ca=0.5"),
        "unsharp_wide": partial(unsharp, "lx=19:ly=19"),
        "xfade": partial(compare, with_second(BARS, "yuv420p", "xfade_opencl=transition=fade:duration=1")),
    }
)
