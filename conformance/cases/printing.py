"""printf from kernels."""
import ctypes
import functools
import itertools
import os
import signal
import threading
import time
from pathlib import Path

from .isolation import case
from .kit import bind, build, check_step, eventually, in_children, launch, libc, printed, queue, require

GREETING = r'kernel void k() { printf("kernel\n"); }'
STDOUT = ctypes.c_void_p.in_dll(libc, "stdout")


def greet(times: int = 1) -> None:
    launch(bind(build(GREETING)), times)
    queue().finish()


def redirect() -> Path:
    """Gives `stdout` a new file, and leaves it undecided between bytes and wide characters."""
    path = Path(f"printed-{os.getpid()}")
    libc.freopen(bytes(path), b"w", STDOUT)
    return path


@case
def printf_formats() -> None:
    got = printed(r"""kernel void k(global uint *v) {
        printf("%5d|%-4u|%#x|%c|%s|%%\n", -42, v[0] + 7, 255, 'z', "text");
        printf("%ld %.3f %e\n", -(1L << 40), 2.5f, 1024.0f);
        printf("%v2hhd %v3hd %.1v4hlf %v8ld\n", (char2)(1, -2), (short3)(3, 4, -5), (float4)(0.5f, 1, 2, 3),
               (long8)(1, 2, 3, 4, 5, 6, 7, 1L << 33));
    }""", 1, 1)
    want = ["  -42|7   |0xff|z|text|%", f"{-2**40} 2.500 1.024000e+03",
            f"1,-2 3,4,-5 0.5,1.0,2.0,3.0 1,2,3,4,5,6,7,{2**33}"]
    require(got == want, f"printed {got}")


@case
def printf_from_some_work_items() -> None:
    got = printed(r"""kernel void k(global uint *v) {
        if (v[GID] % 5 == 0) printf("item %u\n", v[GID]);
        SYNC;
        if (LID == 0) printf("group %u\n", (uint)get_group_id(0));
    }""", 128, 32)
    want = [f"item {i}" for i in range(0, 128, 5)] + [f"group {i}" for i in range(4)]
    require(sorted(got) == sorted(want), f"printed {len(got)} lines for {len(want)}: {got}")


@case
def printf_of_long_fields() -> None:
    got = printed(r'kernel void k(global uint *v) { printf("%5000u|%.70000f\n", v[0], 0.5f); }', 1, 1)
    require(got == [f"{0:5000}|{0.5:.70000f}"], f"printed lines of {[len(line) for line in got]} characters")


@case
def printf_between_the_hosts_own_lines() -> None:
    """Beyond the spec: the host prints bytes or wide characters, perhaps under the stream's lock and not before."""
    def check(is_wide: bool, is_locked: bool, before: str) -> None:
        def say(text: str) -> None:
            if text:
                libc.fputws(text, STDOUT) if is_wide else libc.fputs(text.encode(), STDOUT)
        path = redirect()
        if is_locked:
            libc.flockfile(STDOUT)
        say(before)
        event = launch(bind(build(GREETING)), 2000)
        queue().flush()
        eventually(lambda: event.command_execution_status == 0, "the kernel never ended")
        say("after\n")
        libc.fflush(STDOUT)
        text = path.read_text()
        require(text == before + "kernel\n" * 2000 + "after\n", f"the output is {text[:20]!r} ... {text[-20:]!r}")
    for choices in itertools.product((False, True), (False, True), ("", "before\n")):
        in_children(functools.partial(check, *choices))


@case
def printf_into_a_stream_over_memory() -> None:
    """Beyond the spec: `stdout` has no file descriptor."""
    text, original = ctypes.create_string_buffer(100), STDOUT.value
    libc.fmemopen.restype = ctypes.c_void_p
    STDOUT.value = libc.fmemopen(text, len(text), b"w")
    greet(2)
    stream, STDOUT.value = ctypes.c_void_p(STDOUT.value), original
    libc.fclose(stream)
    require(text.value == b"kernel\n" * 2, f"the stream holds {text.value!r}")


@case
def printf_into_a_stream_that_another_thread_holds_briefly() -> None:
    def hold() -> None:
        libc.flockfile(STDOUT)
        is_held.set()
        time.sleep(0.02)
        libc.funlockfile(STDOUT)
    text, original, is_held = ctypes.create_string_buffer(100), STDOUT.value, threading.Event()
    libc.fmemopen.restype = ctypes.c_void_p
    STDOUT.value = libc.fmemopen(text, len(text), b"w")
    kernel = bind(build(GREETING))
    launch(kernel, 1).wait()
    holder = threading.Thread(target=hold)
    holder.start()
    is_held.wait()
    launch(kernel, 1).wait()
    holder.join()
    stream, STDOUT.value = ctypes.c_void_p(STDOUT.value), original
    libc.fclose(stream)
    require(text.value == b"kernel\n" * 2, f"the stream holds {text.value!r}")


@case
def printf_that_nobody_reads() -> None:
    """Beyond the spec: the pipe's reader has gone, and the host lives on."""
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    reader, writer = os.pipe()
    os.dup2(writer, 1)
    os.close(reader)
    for _ in range(10):  # The host's own thread runs some of them.
        greet()
    check_step()
