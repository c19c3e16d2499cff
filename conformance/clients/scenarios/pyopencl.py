"""PyOpenCL's arrays, reductions, scans, sort, random numbers and shared virtual memory, against NumPy."""
import sys
from pathlib import Path

from conformance.clients.support import output_of

tests = Path(__file__).parents[1] / "test_pyopencl.py"
output_of(sys.executable, "-B", "-m", "pytest", "-p", "no:cacheprovider", tests)
