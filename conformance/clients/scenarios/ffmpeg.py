"""FFmpeg's OpenCL filters, against its plain filters of the same kind."""
import numpy as np

from conformance.clients.support import Array, expect_close, output_of, picture

SIDE = 256
# The two kinds of filter treat the edges differently.
INSIDE = np.s_[8:-8, 8:-8]
SHARPEN = "0m='0 -1 0 -1 5 -1 0 -1 0'"
FILTERS = [
    ("transpose_opencl=dir=clock", "transpose=dir=clock", 0),
    ("avgblur_opencl=sizeX=3", "avgblur=sizeX=3", 1),
    (f"convolution_opencl={SHARPEN}", f"convolution={SHARPEN}", 1),
    ("sobel_opencl", "sobel", 1),
    ("erosion_opencl=threshold0=255", "erosion", 0),
]


def filtered(graph: str, *options: str) -> Array:
    raw = ["-f", "rawvideo", "-pix_fmt", "gray"]
    frame = output_of("ffmpeg", "-v", "error", *options, *raw, "-s", f"{SIDE}x{SIDE}", "-i", "-", "-vf", graph,
                      *raw, "-", feed=picture(SIDE, SIDE, 1).tobytes())
    return np.frombuffer(frame, np.uint8).reshape(SIDE, SIDE)[INSIDE]


for on_device, plain, tolerance in FILTERS:
    result = filtered(f"hwupload,{on_device},hwdownload,format=gray", "-init_hw_device", "opencl=cl:0.0",
                      "-filter_hw_device", "cl")
    expect_close(on_device, result, filtered(plain), tolerance)
