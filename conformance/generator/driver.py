"""Runs kernels in a process of their own, which has its own settings and may crash or hang."""
import ctypes
import functools
import mmap
import multiprocessing
import os
import signal
import warnings
from multiprocessing.connection import Connection
from typing import Any

import numpy as np
import pyopencl as cl

from .datatypes import ELEMENTS, ENABLE_HALF, Array
from .launch import ALIASES, LARGEST_GROUP, PARAMETERS, Launch, before_launch, is_written, read_only

Settings = dict[str, str]
ALIGNMENT = 128
# A request that sleeps has hung after this many times its allowance of processor time.
PATIENCE = 12


class Failure(Exception):
    """The driver gave an error, crashed or hung."""


def fenced(array: Array) -> Array:
    """A copy that ends as near to a forbidden page as alignment allows, and has another before it."""
    pages = -(-array.nbytes // mmap.PAGESIZE) * mmap.PAGESIZE
    memory = np.frombuffer(mmap.mmap(-1, pages + 2 * mmap.PAGESIZE, mmap.MAP_PRIVATE), np.uint8)
    for fence in (0, mmap.PAGESIZE + pages):
        c_library().mprotect(ctypes.c_void_p(memory.ctypes.data + fence), ctypes.c_size_t(mmap.PAGESIZE), 0)
    start = mmap.PAGESIZE + (pages - array.nbytes) // ALIGNMENT * ALIGNMENT
    copy: Array = memory[start:start + array.nbytes].view(array.dtype)
    copy[:] = array
    return copy


@functools.cache
def c_library() -> ctypes.CDLL:
    return ctypes.CDLL(None)


class Device:
    """The side that calls OpenCL."""

    def __init__(self) -> None:
        self.queue = cl.CommandQueue(cl.Context(cl.get_platforms()[0].get_devices()[:1]))
        # Only vector lanes keep a warp in step. Elsewhere a barrier has to.
        has_lanes = os.environ.get("WEFT_EXECUTOR", "loop") == "loop" and os.environ.get("WEFT_VECTORIZE") != "0"
        self.options = "-cl-std=CL3.0 -w" + " -DWARP_SYNC=barrier(CLK_LOCAL_MEM_FENCE)" * (not has_lanes)
        self.programs: dict[str, cl.Program] = {}
        self.inputs: dict[tuple[str, str], cl.Buffer] = {}

    def kernel(self, source: str, name: str) -> cl.Kernel:
        if source not in self.programs:
            self.programs[source] = cl.Program(self.queue.context, source).build(self.options)
        return cl.Kernel(self.programs[source], name)

    def buffer(self, array: Array) -> cl.Buffer:
        return cl.Buffer(self.queue.context, cl.mem_flags.USE_HOST_PTR, hostbuf=array)

    def read(self, buffer: cl.Buffer, like: Array) -> Array:
        array = np.empty_like(like)
        cl.enqueue_copy(self.queue, array, buffer)
        return array

    def argument(self, name: str, launch: Launch) -> Any:
        if name in launch.scalars:
            return np.uint32(launch.scalars[name])
        if name in launch.reals:
            return launch.data.dtype.type(launch.reals[name])
        if name == "given":
            return read_only(name, "").tobytes()
        if PARAMETERS[name].startswith("local"):
            return cl.LocalMemory(4 * LARGEST_GROUP)
        key = name, launch.data.element
        if key not in self.inputs:
            self.inputs[key] = self.buffer(fenced(read_only(*key)))
        return self.inputs[key]

    def run(self, source: str, name: str, parameters: list[str], launch: Launch) -> dict[str, Array]:
        """What the kernel leaves in the buffers that it may write."""
        kernel = self.kernel(source, name)
        arrays = {name: fenced(before_launch(name, launch)) for name in parameters if is_written(name)}
        buffers = {name: self.buffer(array) for name, array in arrays.items()}
        for alias, original in ALIASES.items():
            if launch.is_aliased and {alias, original} <= buffers.keys():
                buffers[alias] = buffers[original]
        for index, name in enumerate(parameters):
            kernel.set_arg(index, buffers[name] if name in buffers else self.argument(name, launch))
        cl.enqueue_nd_range_kernel(self.queue, kernel, launch.size, launch.group, launch.offset).wait()
        return {name: self.read(buffers[name], array) for name, array in arrays.items()}

    def evaluate(self, template: str, operands: list[Array]) -> Array:
        element = next(name for name, dtype in ELEMENTS.items() if dtype == operands[0].dtype)
        value = template.format(*(f"a[{index} * n + i]" for index in range(len(operands))))
        kernel = self.kernel(f"{ENABLE_HALF}\nkernel void f(global {element}* a) {{ size_t n = get_global_size(0), "
                             f"i = get_global_id(0); a[i] = {value}; }}", "f")
        buffer = self.buffer(np.concatenate(operands))
        kernel.set_arg(0, buffer)
        cl.enqueue_nd_range_kernel(self.queue, kernel, operands[0].shape, None)
        return self.read(buffer, operands[0])


def serve(connection: Connection, inherited: Connection, settings: Settings) -> None:
    inherited.close()
    os.environ.update(settings, PYOPENCL_NO_CACHE="1", WEFT_CACHE="0")
    warnings.simplefilter("ignore")
    device = Device()
    while True:
        seconds, method, *arguments = connection.recv()
        signal.setitimer(signal.ITIMER_PROF, seconds)  # Its signal ends the process.
        try:
            connection.send(getattr(device, method)(*arguments))
        except cl.Error as error:
            connection.send(Failure(" ".join(str(error).split())))


class Driver:
    """The first OpenCL platform under some settings. A request may take `seconds` of processor time."""

    def __init__(self, settings: Settings, seconds: float) -> None:
        self.settings = settings
        self.seconds = seconds
        self.process: multiprocessing.Process | None = None

    def run(self, source: str, name: str, parameters: list[str], launch: Launch) -> dict[str, Array]:
        buffers: dict[str, Array] = self.ask("run", source, name, parameters, launch)
        return buffers

    def evaluate(self, template: str, operands: list[Array]) -> Array:
        values: Array = self.ask("evaluate", template, operands)
        return values

    def ask(self, *request: object) -> Any:
        if self.process is None:
            self.connection, theirs = multiprocessing.Pipe()
            self.process = multiprocessing.Process(target=serve, args=(theirs, self.connection, self.settings),
                                                   daemon=True)
            self.process.start()
            theirs.close()
        try:
            self.connection.send((self.seconds, *request))
            answer = self.connection.recv() if self.connection.poll(PATIENCE * self.seconds) else None
        except (EOFError, ConnectionError):
            self.process.join()
            answer = None
        if answer is None:
            status = self.close()
            raise Failure("hung" if status in (-signal.SIGPROF, -signal.SIGKILL) else f"crashed with status {status}")
        if isinstance(answer, Failure):
            raise answer
        return answer

    def close(self) -> int | None:
        process, self.process = self.process, None
        if process is None:
            return None
        process.kill()
        process.join()
        return process.exitcode
