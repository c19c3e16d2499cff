"""darktable develops and scales down a picture with OpenCL, and again without."""
import os
import re
from pathlib import Path

import numpy as np

from conformance.clients.support import Array, expect_close, output_of, picture

HEIGHT, WIDTH = 480, 640


def develop(processor: bytes, *options: str) -> Array:
    result = Path("developed.pfm")
    result.unlink(missing_ok=True)
    log = output_of("darktable-cli", "source.pfm", result, "--width", WIDTH // 2, "--hq", "true", "--core",
                    "-d", "perf", *options)
    # Its test of the device's speed launches kernels too, so the launch log alone would not show a fallback.
    assert set(re.findall(rb"processed `.*?' on (\w+)", log)) == {processor}, log
    return np.frombuffer(result.read_bytes().split(b"\n", 3)[3], np.float32)


# darktable discards a CPU device.
os.environ["WEFT_DEVICE_TYPE"] = "gpu"
pixels = (picture(HEIGHT, WIDTH, 3) / 255).astype("<f4")
Path("source.pfm").write_bytes(f"PF\n{WIDTH} {HEIGHT}\n-1.0\n".encode() + pixels.tobytes())
expect_close("the picture", develop(b"GPU", "--conf", "opencl=TRUE"), develop(b"CPU", "--disable-opencl"), 2e-3)
