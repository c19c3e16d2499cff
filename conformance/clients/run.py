#!/usr/bin/python3
"""Runs real programs on the OpenCL driver that the loader finds, and checks their answers.

Each scenario starts with an empty home folder, and so with empty caches. It passes if it exits with status 0 and
Weft's launch log shows that kernels ran, since several clients fall back to their own code without a word.
"""
import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent.parent
SCENARIOS = sorted(path.stem for path in (Path(__file__).parent / "scenarios").glob("*.py"))
TIME_LIMIT = 800


class Failure(Exception):
    """A scenario did not pass."""


@dataclass(frozen=True)
class Times:
    """In seconds."""
    wall: float
    processor: float

    @staticmethod
    def so_far() -> "Times":
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return Times(time.monotonic(), usage.ru_utime + usage.ru_stime)

    def __sub__(self, earlier: "Times") -> "Times":
        return Times(self.wall - earlier.wall, self.processor - earlier.processor)

    def __str__(self) -> str:
        return f"{self.wall:.1f} s ({self.processor:.1f})"


@contextmanager
def empty_home() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "cache").mkdir()
        yield Path(folder)


def choosing(vendors: Path) -> dict[str, str]:
    """The environment in which the loader finds only the driver that is registered in this folder."""
    environment = {"OCL_ICD_VENDORS": str(vendors.resolve())}
    # A driver from conda does not load once a client has brought in the system's older C++ library.
    library = (vendors / "../../../lib/libstdc++.so.6").resolve()
    return environment | {"LD_PRELOAD": str(library)} if library.exists() else environment


def run_once(name: str, home: Path, driver: dict[str, str]) -> Times:
    environment = os.environ | {"HOME": str(home), "XDG_CACHE_HOME": str(home / "cache"), "PYTHONPATH": str(ROOT),
                                "XDG_DATA_HOME": str(home / "data"), "WEFT_LAUNCH_LOG": str(home / "launches")}
    start = Times.so_far()
    try:
        subprocess.run([sys.executable, "-B", "-m", f"conformance.clients.scenarios.{name}"], cwd=home,
                       env=environment | driver, stdin=subprocess.DEVNULL, stdout=sys.stderr, check=True,
                       timeout=TIME_LIMIT)
    except subprocess.CalledProcessError as error:
        raise Failure(f"status {error.returncode}") from error
    except subprocess.TimeoutExpired as error:
        raise Failure(f"still running after {TIME_LIMIT} s") from error
    return Times.so_far() - start


def count_kernels(log: Path) -> int:
    if not log.exists():
        raise Failure("no kernel ran on Weft")
    return len({line.split(b"\t")[0] for line in log.read_bytes().splitlines()})


def run_scenario(name: str, twice: bool, on_weft: bool) -> str:
    with empty_home() as home:
        report = ", then ".join(f"{run_once(name, home, {}).wall:.1f} s" for _ in range(2 if twice else 1))
        return f"{report}, {count_kernels(home / 'launches')} kernels" if on_weft else report


def check(names: list[str], twice: bool, on_weft: bool) -> bool:
    is_clean = True
    for name in names:
        try:
            print(f"{name}: passed in {run_scenario(name, twice, on_weft)}", flush=True)
        except Failure as failure:
            print(f"{name}: FAILED, {failure}", flush=True)
            is_clean = False
    return is_clean


def time_cold_and_warm(name: str, peer: Path | None) -> list[Times] | None:
    """On Weft unless a peer is given. None if the scenario fails."""
    with empty_home() as home:
        try:
            times = [run_once(name, home, choosing(peer) if peer else {}) for _ in range(2)]
            if not peer:
                count_kernels(home / "launches")
        except Failure as failure:
            print(f"{name} on {peer or 'Weft'}: FAILED, {failure}", file=sys.stderr)
            return None
        return times


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def compare(names: list[str], peers: list[Path]) -> bool:
    """Returns whether every scenario passed on Weft."""
    drivers = ["weft", *(next(peer.glob("*.icd")).stem for peer in peers)]
    print_row("client", *(f"{driver}, {cache}" for driver in drivers for cache in ("cold", "warm")))
    print_row(*["---"] * (1 + 2 * len(drivers)))
    is_clean = True
    for name in names:
        results = [time_cold_and_warm(name, peer) for peer in [None, *peers]]
        print_row(name, *(cell for times in results for cell in (map(str, times) if times else ["fails", ""])))
        is_clean &= results[0] is not None
    return is_clean


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"by default all: {', '.join(SCENARIOS)}")
    parser.add_argument("--twice", action="store_true", help="run each again, with the caches that it left")
    parser.add_argument("--other-driver", action="store_true", help="expect no launch log")
    parser.add_argument("--against", action="append", type=Path, default=[], metavar="VENDORS_FOLDER",
                        help="print a table of wall and processor times, from cold and from warm caches, on Weft and "
                             "on the driver that is registered in this folder; may be repeated")
    options = parser.parse_args()
    if unknown := set(options.names) - set(SCENARIOS):
        parser.error(f"no scenario is named {', '.join(sorted(unknown))}")
    for folder in options.against:
        if len(list(folder.glob("*.icd"))) != 1:
            parser.error(f"{folder} does not hold exactly one .icd file")
    names = options.names or SCENARIOS
    if options.against:
        return 0 if compare(names, options.against) else 1
    return 0 if check(names, options.twice, not options.other_driver) else 1


if __name__ == "__main__":
    sys.exit(main())
