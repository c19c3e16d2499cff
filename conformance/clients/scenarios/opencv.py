"""OpenCV's filters on a UMat, against the same calls on a plain array, which use no OpenCL."""
import os
from collections.abc import Callable
from typing import Any

import cv2
import numpy as np

from conformance.clients.support import expect_close, picture

# Each with how far OpenCV's two versions of it may differ.
FILTERS: dict[str, tuple[Callable[[Any], Any], int]] = {
    "grey": (lambda image: cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), 1),
    "Gaussian blur": (lambda image: cv2.GaussianBlur(image, (7, 7), 1.5), 1),
    "box blur": (lambda image: cv2.blur(image, (5, 5)), 1),
    "median": (lambda image: cv2.medianBlur(image, 3), 0),
    "Sobel": (lambda image: cv2.Sobel(image, cv2.CV_16S, 1, 0), 0),
    "dilation": (lambda image: cv2.dilate(image, np.ones((5, 5), np.uint8)), 0),
    "resizing": (lambda image: cv2.resize(image, (333, 217)), 1),
    "pyramid": (cv2.pyrDown, 1),
    "transposition": (cv2.transpose, 0),
    "equalisation": (lambda image: cv2.equalizeHist(cv2.extractChannel(image, 0)), 1),
}

os.environ["OPENCV_OPENCL_DEVICE"] = ":CPU:0"
assert cv2.ocl.useOpenCL(), "OpenCV does not accept the device"
source = picture(480, 640, 3)
for name, (apply, tolerance) in FILTERS.items():
    expect_close(name, apply(cv2.UMat(source)).get(), apply(source), tolerance)
