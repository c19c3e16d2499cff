"""When callbacks have run, and what they may wait for."""
import ctypes
import functools
import threading
import time
from collections.abc import Callable
from pathlib import Path

import pyopencl as cl

from .isolation import case, write_verdict
from .kit import (SPIN, STEP, bind, build, call, context, device, gate, in_children, launch, libc, live_callbacks,
                  numbers, on_complete, queue, require, u32, upload)


def on_destruction(function: str, target: cl.Buffer | cl.Context, action: Callable[[], object]) -> None:
    live_callbacks.append(ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p)(lambda _handle, _data: action()))
    call(function, target, live_callbacks[-1], None)


def note_slowly(notes: list[str], note: str, *_: int) -> None:
    time.sleep(0.02)
    notes.append(note)


@case
def callbacks_run_by_the_last_release() -> None:
    """Those of events, buffers and the context, whether the context or its queue is the last to go."""
    for last in "Context", "CommandQueue":
        notes: list[str] = []
        own = cl.Context([device()])
        on, buffer, start = cl.CommandQueue(own), cl.Buffer(own, 0, 1 << 20), cl.UserEvent(own)
        event = cl.enqueue_fill_buffer(on, buffer, u32(1), 0, buffer.size, wait_for=[start])
        for _ in range(3):
            on_complete(event, functools.partial(note_slowly, notes, "event"))
        on_destruction("clSetMemObjectDestructorCallback", buffer, functools.partial(note_slowly, notes, "buffer"))
        on_destruction("clSetContextDestructorCallback", own, functools.partial(note_slowly, notes, "context"))
        # The last reference is given up through `call`, so that the callbacks can take Python's lock.
        handle = (own if last == "Context" else on).int_ptr
        call(f"clRetain{last}", handle)
        del buffer, event
        call("clSetUserEventStatus", start, 0)
        call("clFinish", on)
        del start, on, own
        call(f"clRelease{last}", handle)
        require(sorted(notes) == ["buffer", "context", *["event"] * 3] and notes[-1] == "context",
                f"by the release of the {last} only these had run: {notes}")


@case
def callbacks_run_before_exit() -> None:
    """Beyond the spec: nothing is released, and another kernel would run for hours."""
    def leave() -> None:
        buffer = upload(numbers(1 << 16))
        event = launch(bind(build(STEP), buffer, u32(1)), 64)
        event.wait()
        on_complete(launch(bind(build(SPIN), buffer, u32(2**32 - 1)), buffer.size // 4), lambda _: None)
        on_complete(event, lambda _: time.sleep(1.5))
        on_complete(event, lambda _: Path("called").touch())
        write_verdict("")
        libc.exit(0)
    in_children(leave)
    require(Path("called").exists(), "the callback was lost")


@case
def release_while_a_callback_wants_the_lock() -> None:
    """Beyond the spec: the context is released under a lock that a callback takes."""
    lock, called = threading.Lock(), threading.Event()

    def take_lock(_: int) -> None:
        with lock:
            called.set()
    own = cl.Context([device()])
    call("clRetainContext", handle := own.int_ptr)
    with lock:
        on_complete(cl.enqueue_marker(cl.CommandQueue(own)), take_lock)
        del own
        call("clReleaseContext", handle)
    require(called.wait(30), "the callback never ran")


@case
def destructor_callback_wants_the_waiters_lock() -> None:
    """Beyond the spec: a pool's lock is held around a wait, for a command that an event's callback lets start."""
    lock = threading.Lock()
    returned = threading.Semaphore(0)

    def give_back() -> None:
        with lock:
            returned.release()
    for items in 1, 1 << 16:  # One is filled by the thread that lets it start, the other by workers.
        buffer, second = upload(numbers(items)), cl.UserEvent(context())
        on_destruction("clSetMemObjectDestructorCallback", buffer, give_back)
        with lock:
            with gate() as first:
                on_complete(cl.enqueue_fill_buffer(queue(), buffer, u32(1), 0, buffer.size, wait_for=[first]),
                            functools.partial(call, "clSetUserEventStatus", second))
                cl.enqueue_marker(queue(), wait_for=[second])
                del buffer
            call("clFinish", queue())
        require(returned.acquire(timeout=30), "the callback never ran")
