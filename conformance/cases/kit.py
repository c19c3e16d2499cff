"""What the cases are written with."""
import contextlib
import ctypes
import functools
import gc
import mmap
import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NoReturn

import numpy as np
import pyopencl as cl

from .isolation import MIB, Action, Failure, attempt, await_verdict, resident_bytes, write_verdict

Array = np.ndarray[Any, Any]
Shape = int | tuple[int, ...]

f32, i32, i64, u8, u32, u64 = np.float32, np.int32, np.int64, np.uint8, np.uint32, np.uint64
rng = np.random.default_rng(1)
libc = ctypes.CDLL(None)
opencl = ctypes.CDLL("libOpenCL.so.1")
CODE = cl.status_code
NO_ROOM = (CODE.OUT_OF_RESOURCES, CODE.OUT_OF_HOST_MEMORY, CODE.MEM_OBJECT_ALLOCATION_FAILURE,
           CODE.BUILD_PROGRAM_FAILURE, CODE.EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
PRELUDE = """
#define GID get_global_id(0)
#define LID get_local_id(0)
#define SYNC barrier(CLK_LOCAL_MEM_FENCE)
"""
STEP = "kernel void k(global uint *v, uint n) { v[GID] = v[GID] * 3 + n; }"
SPIN = """kernel void k(global uint *v, uint n) {
    uint x = v[GID];
    for (uint i = 0; i < n; i++) x = (x ^ x >> 7) * 5 + i;
    v[GID] = x;
}"""
live_callbacks: list[object] = []


class ApiError(Exception):
    def __init__(self, function: str, code: int) -> None:
        super().__init__(f"{function} returned {code}")
        self.code = code


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise Failure(complaint)


def same(got: Array, want: Any) -> None:
    got = got.ravel()
    want = np.broadcast_to(np.ravel(want), got.shape)
    if (wrong := np.flatnonzero(got != want)).size:
        at = wrong[0]
        raise Failure(f"{wrong.size} of {got.size} values wrong; [{at}] is {got[at]!s}, not {want[at]!s}")


def error_code(action: Action) -> int:
    """The OpenCL error that `action` meets, or 0."""
    try:
        action()
    except (ApiError, cl.Error) as error:
        return int(error.code)
    return 0


def expect_code(action: Action, *allowed: int) -> None:
    code = error_code(action)
    require(code in allowed, f"error code {code}, not {' or '.join(map(str, allowed))}")


def call(function: str, *args: Any) -> None:
    """Calls the C API without Python's global lock, so that threads and callbacks really overlap."""
    raw = [ctypes.c_void_p(a.int_ptr) if hasattr(a, "int_ptr") else ctypes.c_size_t(a) if isinstance(a, int) else a
           for a in args]
    if code := getattr(opencl, function)(*raw):
        raise ApiError(function, code)


def device() -> cl.Device:
    devices = cl.get_platforms()[0].get_devices()
    require(devices, "the platform has no device")
    return devices[0]


@functools.cache
def context() -> cl.Context:
    return cl.Context([device()])


@functools.cache
def queue() -> cl.CommandQueue:
    return cl.CommandQueue(context())


def built(program: cl.Program, options: str = "") -> cl.Program:
    call("clBuildProgram", program, 0, None, options.encode(), None, None)
    return program


def build(source: str, options: str = "") -> cl.Program:
    return built(cl.Program(context(), PRELUDE + source), options)


def binary_of(source: str) -> bytes:
    return bytes(build(source).get_info(cl.program_info.BINARIES)[0])


def from_binary(binary: bytes) -> cl.Program:
    return built(cl.Program(context(), [device()], [binary]))


def numbers(*shape: int, below: int = 1000) -> Array:
    return rng.integers(0, below, shape, dtype=u32)


def upload(values: Array) -> cl.Buffer:
    return cl.Buffer(context(), cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR, hostbuf=values)


def download(buffer: cl.Buffer, dtype: Any = u32) -> Array:
    values = np.empty(buffer.size, u8)
    cl.enqueue_copy(queue(), values, buffer)
    return values.view(dtype)


def bind(program: cl.Program, *args: Any, name: str = "k") -> cl.Kernel:
    kernel = cl.Kernel(program, name)
    for index, value in enumerate(args):
        kernel.set_arg(index, value)
    return kernel


def launch(kernel: cl.Kernel, size: Shape, group: Shape | None = None, on: cl.CommandQueue | None = None,
           **more: Any) -> cl.Event:
    def shape(given: Shape | None) -> tuple[int, ...] | None:
        return (given,) if isinstance(given, int) else given
    return cl.enqueue_nd_range_kernel(on or queue(), kernel, shape(size), shape(group), **more)


def launch_unlocked(kernel: cl.Kernel, size: int, on: cl.CommandQueue) -> None:
    call("clEnqueueNDRangeKernel", on, kernel, 1, None, ctypes.byref(ctypes.c_size_t(size)), None, 0, None, None)


def run(program: str | cl.Program, size: Shape, group: Shape | None, *args: Any, name: str = "k",
        **more: Any) -> Array:
    """Launches a kernel, with each array copied to a buffer. Returns the first argument's new contents."""
    values = [upload(a) if isinstance(a, np.ndarray) else a for a in args]
    kernel = bind(build(program) if isinstance(program, str) else program, *values, name=name)
    launch(kernel, size, group, **more).wait()
    return download(values[0], getattr(args[0], "dtype", u32))


def check_step(program: str | cl.Program = STEP) -> None:
    """Runs STEP, or something that should equal it."""
    v = numbers(64)
    same(run(program, 64, None, v, u32(7)), v * 3 + 7)


def stepped(v: Array, addends: Iterable[int]) -> Array:
    """`v` after one STEP for each addend."""
    factor, total = 1, 0
    for n in addends:
        factor, total = factor * 3 % 2**32, (total * 3 + n) % 2**32
    return v * u32(factor) + u32(total)


def fenced(values: Array) -> cl.Buffer:
    """A buffer over whole pages of host memory, with an inaccessible page on each side."""
    page = mmap.PAGESIZE
    memory = np.frombuffer(mmap.mmap(-1, values.nbytes + 2 * page), u8)
    inside = memory[page:-page].view(values.dtype)
    inside[:] = values
    for fence in memory[:page], memory[-page:]:
        require(libc.mprotect(ctypes.c_void_p(fence.ctypes.data), ctypes.c_size_t(page), 0) == 0, "mprotect failed")
    return cl.Buffer(context(), cl.mem_flags.READ_WRITE | cl.mem_flags.USE_HOST_PTR, hostbuf=inside)


def printed(source: str, size: int, group: int) -> list[str]:
    """The lines printed by a kernel whose one argument is the array 0, 1, 2, ..."""
    with open("printed", "w") as file:
        os.dup2(file.fileno(), 1)
    run(source, size, group, np.arange(size, dtype=u32))
    queue().finish()
    libc.fflush(None)
    return Path("printed").read_text().splitlines()


def on_complete(event: cl.Event, action: Callable[[int], object]) -> None:
    """Has the driver itself call `action` with the event's status."""
    signature = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_int, ctypes.c_void_p)
    live_callbacks.append(signature(lambda _event, status, _data: action(status)))
    call("clSetEventCallback", event, cl.command_execution_status.COMPLETE, live_callbacks[-1], None)


def in_children(*actions: Action, seconds: int = 45) -> None:
    """Forks for each action. Before the first OpenCL call, each child is as good as a new process."""
    pids = []
    for action in actions:
        if (pid := os.fork()) == 0:
            attempt(action)
            os._exit(0)
        pids.append(pid)
    for pid in pids:
        reason = await_verdict(pid, Path(), seconds, os.kill)
        require(not reason, f"child process: {reason}")


def in_threads(count: int, work: Callable[[int], object]) -> None:
    start = threading.Barrier(count)

    def together(index: int) -> None:
        start.wait()
        work(index)
    with ThreadPoolExecutor(count) as pool:
        list(pool.map(together, range(count)))


def configure(**settings: object) -> None:
    """Sets WEFT_ variables. Call before the first OpenCL call."""
    os.environ.update({f"WEFT_{name.upper()}": str(value) for name, value in settings.items()})


def logged(text: str = "") -> list[str]:
    """The lines with `text` that the case has written to standard error or output so far."""
    return [line for line in Path("output").read_text().splitlines() if text in line]


def eventually(condition: Callable[[], object], complaint: str) -> None:
    deadline = time.monotonic() + 30
    while not condition():
        require(time.monotonic() < deadline, complaint)
        time.sleep(0.001)


def thread_facts(name: str) -> list[dict[str, str]]:
    """What /proc says of each thread whose name starts with `name`."""
    threads = [dict(line.split(":\t", 1) for line in path.read_text().splitlines())
               for path in Path("/proc/self/task").glob("*/status")]
    return [facts for facts in threads if facts["Name"].startswith(name)]


def exit_like_c() -> NoReturn:
    """Passes if C's exit() succeeds with nothing released."""
    write_verdict("")
    # Python's lock stays held, or another thread could run into an OpenSSL that is being torn down.
    ctypes.PyDLL(None).exit(0)
    raise AssertionError


def move_home(home: Path | None) -> None:
    """Sets the only place a driver is told it may cache in. Call before the first OpenCL call."""
    __import__("pyopencl.invoker")  # pyopencl settles on its own cache folder here
    os.environ.pop("XDG_CACHE_HOME", None)
    os.environ.pop("HOME", None)
    if home:
        os.environ["HOME"] = str(home.absolute())


def check_no_leak(cycle: Callable[[int], object], count: int, mib: int) -> None:
    """After `count` cycles of warming up, as many again may add `mib` of memory, and few threads or files."""
    def usage(first: int) -> Array:
        for index in range(first, first + count):
            cycle(index)
        gc.collect()
        libc.malloc_trim(0)
        return np.array([resident_bytes(os.getpid()) // MIB, *(len(os.listdir(f"/proc/self/{kind}"))
                                                               for kind in ("task", "fd"))])
    before = usage(0)
    memory, threads, files = usage(count) - before
    require(memory <= mib and threads <= 8 and files <= 8,
            f"{count} cycles added {memory} MiB, {threads} threads and {files} open files")


@contextlib.contextmanager
def gate() -> Iterator[cl.UserEvent]:
    """A user event that completes at the end of the block."""
    event = cl.UserEvent(context())
    try:
        yield event
    finally:
        call("clSetUserEventStatus", event, cl.command_execution_status.COMPLETE)
