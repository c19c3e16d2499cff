"""Living in someone else's process."""
import ctypes
import os
import signal

from .isolation import case
from .kit import (SPIN, STEP, bind, build, check_step, error_code, exit_like_c, f32, in_children, launch, libc, numbers,
                  queue, require, rng, run, same, u32, upload)


@case
def exit_with_work_running() -> None:
    """Beyond the spec: exit() right after the first launch, while it is being compiled or run."""
    buffer = upload(numbers(256))
    kernel = bind(build(SPIN), buffer, u32(200_000))
    for group in 1, 4, 16, 64:
        launch(kernel, 256, group)
    queue().flush()
    exit_like_c()


@case
def fork_then_exit() -> None:
    """Beyond the spec: a child that never touches OpenCL can exit(), and the parent carries on."""
    check_step()
    in_children(exit_like_c, seconds=15)
    check_step()


@case
def fork_then_use() -> None:
    """Beyond the spec: with the inherited queue, the child gets the right result or an error."""
    program = build(STEP)
    check_step(program)
    in_children(lambda: error_code(lambda: check_step(program)), seconds=15)
    check_step(program)


@case
def signal_handlers_left_alone() -> None:
    """Beyond the spec: language runtimes rely on their own handlers."""
    def handler(number: int) -> int | None:
        action = (ctypes.c_void_p * 32)()  # a struct sigaction starts with the handler
        libc.sigaction(number, None, action)
        return action[0] or None
    before = {number: handler(number) for number in signal.Signals}
    check_step()
    changed = [number.name for number, old in before.items() if handler(number) != old]
    require(not changed, f"handlers replaced: {' '.join(changed)}")


@case
def host_rounding_mode() -> None:
    """Kernels round to nearest whatever the host's mode, and the host keeps its mode."""
    a, b = rng.random((2, 256), f32)
    want = a * b
    libm = ctypes.CDLL("libm.so.6")
    upward = {"x86_64": 0x800, "aarch64": 0x400000}[os.uname().machine]
    libm.fesetround(upward)
    got = run("kernel void k(global float *a, global float *b) { a[GID] *= b[GID]; }", 256, 16, a, b)
    require(libm.fegetround() == upward, "the host's rounding mode was changed")
    same(got, want)
