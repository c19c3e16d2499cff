#!/usr/bin/python3
"""Runs real programs on the OpenCL driver that the loader finds, and checks their answers.

Each scenario starts with an empty home folder, and so with empty caches. It passes if it exits with status 0 and
Weft's launch log shows that kernels ran, since several clients fall back to their own code without a word.
"""
import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent.parent
SCENARIOS = sorted(path.stem for path in (Path(__file__).parent / "scenarios").glob("*.py"))
TIME_LIMIT = 800


class Failure(Exception):
    """A scenario did not pass."""


def run_once(name: str, home: Path) -> float:
    """Returns the seconds that it took."""
    environment = os.environ | {"HOME": str(home), "XDG_CACHE_HOME": str(home / "cache"), "PYTHONPATH": str(ROOT),
                                "XDG_DATA_HOME": str(home / "data"), "WEFT_LAUNCH_LOG": str(home / "launches")}
    start = time.monotonic()
    try:
        subprocess.run([sys.executable, "-B", "-m", f"conformance.clients.scenarios.{name}"], cwd=home, env=environment,
                       stdin=subprocess.DEVNULL, check=True, timeout=TIME_LIMIT)
    except subprocess.CalledProcessError as error:
        raise Failure(f"status {error.returncode}") from error
    except subprocess.TimeoutExpired as error:
        raise Failure(f"still running after {TIME_LIMIT} s") from error
    return time.monotonic() - start


def count_kernels(log: Path) -> int:
    if not log.exists():
        raise Failure("no kernel ran on Weft")
    return len({line.split(b"\t")[0] for line in log.read_bytes().splitlines()})


def run_scenario(name: str, twice: bool, on_weft: bool) -> str:
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        (home / "cache").mkdir()
        report = f"{run_once(name, home):.1f} s"
        if twice:
            report += f", then {run_once(name, home):.1f} s"
        return f"{report}, {count_kernels(home / 'launches')} kernels" if on_weft else report


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"by default all: {', '.join(SCENARIOS)}")
    parser.add_argument("--twice", action="store_true", help="run each again, with the caches that it left")
    parser.add_argument("--other-driver", action="store_true", help="expect no launch log")
    options = parser.parse_args()
    if unknown := set(options.names) - set(SCENARIOS):
        parser.error(f"no scenario is named {', '.join(sorted(unknown))}")
    status = 0
    for name in options.names or SCENARIOS:
        try:
            print(f"{name}: passed in {run_scenario(name, options.twice, not options.other_driver)}", flush=True)
        except Failure as failure:
            print(f"{name}: FAILED, {failure}", flush=True)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
