"""Runs a case in a process of its own, with an empty cache folder and limits on time and memory."""
import mmap
import os
import resource
import shutil
import signal
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

Action = Callable[[], object]

MIB = 1 << 20
MEMORY_LIMIT = 4096 * MIB


@dataclass(frozen=True)
class Case:
    topic: str
    name: str
    body: Action
    seconds: int


CASES: list[Case] = []


def case(body: Action, seconds: int = 60) -> Action:
    CASES.append(Case(body.__module__.rpartition(".")[2], body.__name__, body, seconds))
    return body


def long_case(body: Action) -> Action:
    return case(body, seconds=180)


class Failure(Exception):
    """The driver did something wrong."""


def write_verdict(reason: str) -> None:
    """An empty reason is a pass. A process that ends without a verdict has failed."""
    Path(f"verdict-{os.getpid()}").write_text(" ".join(reason.split())[:300])


def attempt(action: Action) -> None:
    try:
        action()
    except Exception as error:
        write_verdict(str(error) if isinstance(error, Failure) else f"{type(error).__name__}: {error}")
    else:
        write_verdict("")


def resident_bytes(pid: int) -> int:
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * mmap.PAGESIZE


def await_verdict(pid: int, folder: Path, seconds: int, kill: Callable[[int, int], None]) -> str:
    """Why the child process `pid` failed, or an empty string."""
    deadline = time.monotonic() + seconds
    try:
        while not os.waitid(os.P_PID, pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
            if time.monotonic() > deadline:
                return f"still running after {seconds} s"
            if resident_bytes(pid) > MEMORY_LIMIT:
                return f"used more than {MEMORY_LIMIT // MIB} MiB"
            time.sleep(0.005)
    finally:
        kill(pid, signal.SIGKILL)
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    verdict = folder / f"verdict-{pid}"
    if status < 0:
        return f"killed by {signal.Signals(-status).name}" + (" while exiting" if verdict.exists() else "")
    return verdict.read_text() if status == 0 and verdict.exists() else f"ended early with status {status}"


def run_inside(chosen: Case, folder: Path) -> NoReturn:
    """Ends by the interpreter's ordinary way out, where a driver may crash too."""
    os.setsid()
    os.chdir(folder)
    os.dup2(os.open("output", os.O_WRONLY | os.O_CREAT, 0o600), 1)
    os.dup2(1, 2)
    os.environ["XDG_CACHE_HOME"] = str(folder / "cache")
    for setting in "WEFT_CACHE", "WEFT_CACHE_DIR":
        os.environ.pop(setting, None)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    warnings.simplefilter("ignore")
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    attempt(chosen.body)
    sys.exit(0)


def isolate(chosen: Case) -> str:
    """Why the case failed, or an empty string. This process must not have used OpenCL."""
    folder = Path(tempfile.mkdtemp(prefix="driver-case-"))
    if (pid := os.fork()) == 0:
        run_inside(chosen, folder)
    try:
        reason = await_verdict(pid, folder, chosen.seconds, os.killpg)
        said = (folder / "output").read_text(errors="replace").strip().splitlines()
    finally:
        shutil.rmtree(folder)
    return f"{reason} [{said[-1][:160]}]" if reason and said else reason
