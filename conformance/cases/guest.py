"""Living in someone else's process."""
import ctypes
import functools
import locale
import multiprocessing
import os
import signal
import threading
import time

import numpy as np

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
def exit_while_another_thread_builds() -> None:
    """Beyond the spec: exit() finds the compiler at work, each time at another point."""
    def build_for_ever() -> None:
        for factor in range(1 << 30):
            run(STEP.replace("3", str(factor)), 64, None, numbers(64), u32(7))

    def exit_after(seconds: float) -> None:
        queue()
        threading.Thread(target=build_for_ever).start()
        time.sleep(seconds)
        exit_like_c()
    in_children(*(functools.partial(exit_after, 0.02 * step) for step in range(1, 5)))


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
def multiprocessing_after_use() -> None:
    """Beyond the spec: a pool's workers are forked from a process that has run kernels, and run their own."""
    check_step()
    with multiprocessing.get_context("fork").Pool(3) as pool:
        pool.map(check_step, [f"{STEP} // {task}" for task in range(6)])
    check_step()


@case
def beside_a_shared_llvm() -> None:
    """Beyond the spec: the application makes all symbols of an LLVM and a Clang global, before or after."""
    def load_and_use() -> None:
        ctypes.CDLL("libclang-cpp.so.22.1", ctypes.RTLD_GLOBAL)
        llvm = ctypes.CDLL("libLLVM.so.22.1", ctypes.RTLD_GLOBAL)
        llvm.LLVMParseCommandLineOptions(1, (ctypes.c_char_p * 1)(b"host"), b"")
        check_step(STEP + "// beside it")
        llvm.LLVMShutdown()
        check_step(STEP + "// after its end")
    in_children(load_and_use)
    check_step()
    load_and_use()


@case
def locale_and_random_numbers_left_alone() -> None:
    """Beyond the spec: the driver neither draws from rand() nor seeds it, and sets no locale."""
    libc.srand(5)
    first = libc.rand()
    libc.srand(5)
    os.environ["LC_ALL"] = "C.UTF-8"
    locale.setlocale(locale.LC_ALL, "C")
    check_step()
    require(libc.rand() == first, "the state of rand() was changed")
    require(locale.setlocale(locale.LC_ALL) == "C", "the locale was changed")


@case
def signal_handlers_left_alone() -> None:
    """Beyond the spec: language runtimes rely on their own handlers."""
    def handler(number: int) -> int | None:
        action = (ctypes.c_void_p * 32)()  # a struct sigaction starts with the handler
        libc.sigaction(number, None, action)
        return action[0] or None
    before = {number: handler(number) for number in signal.Signals}
    check_step()
    check_step(build(STEP, "-g"))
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


@case
def host_flushes_denormals() -> None:
    """As after loading a library that was built with -ffast-math. Kernels keep denormals, and the host its mode."""
    a = np.arange(1, 257, dtype=u32)
    libm = ctypes.CDLL("libm.so.6")
    word, flushing = {"x86_64": (7, 0x8040), "aarch64": (0, 1 << 24)}[os.uname().machine]
    mode = (ctypes.c_uint32 * 8)()  # a fenv_t
    libm.fegetenv(mode)
    mode[word] |= flushing
    libm.fesetenv(mode)
    kernel = build("kernel void k(global float *a) { a[GID] = a[GID] * 2 + 0x1p-149f * 3; }")
    for _ in range(3):  # A kernel that has proved brief runs on the host's thread.
        same(run(kernel, a.size, 16, a), a * 2 + 3)
    libm.fegetenv(mode)
    require(mode[word] & flushing == flushing, "the host's mode was changed")
