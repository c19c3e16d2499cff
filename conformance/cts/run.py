#!/usr/bin/python3
"""Runs an already built Khronos OpenCL CTS in wimpy mode, and prints a table with a row for each suite.

The tests run on whatever driver the ICD loader finds, each in a process of its own and with a time limit.
The exit status is 0 only if every test of the chosen suites passed or was skipped by the CTS itself.
"""
import argparse
import collections
import enum
import fnmatch
import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Suite:
    name: str
    program: str
    arguments: tuple[str, ...] = ()


SUITES = [
    *(Suite(name, f"test_{name}") for name in """
        api atomics basic buffers c11_atomics commonfns compiler computeinfo contractions conversions device_partition
        device_timer events generic_address_space geometrics half integer_ops mem_host_flags non_uniform_work_group
        printf profiling relationals select subgroups thread_dimensions vectors workgroups""".split()),
    Suite("allocations", "test_allocations", ("single", "5%")),
    Suite("command_buffer", "test_cl_khr_command_buffer"),
    Suite("images/copy", "test_cl_copy_images", ("small_images",)),
    Suite("images/fill", "test_cl_fill_images", ("small_images",)),
    Suite("images/info", "test_cl_get_info", ("small_images",)),
    Suite("images/kernel_methods", "test_kernel_image_methods", ("small_images",)),
    Suite("images/kernel_read_write", "test_image_streams", ("small_images",)),
    Suite("images/read_write", "test_cl_read_write_images", ("small_images",)),
    Suite("images/samplerless", "test_samplerless_reads", ("small_images",)),
    Suite("math_brute_force", "test_bruteforce"),
    Suite("multiple_device_context", "test_multiples"),
    Suite("SVM", "test_svm"),
]


class Outcome(enum.Enum):
    PASSED = "passed"
    SKIPPED = "skipped"
    FAILED = "failed"
    TIMED_OUT = "timed out"


def tests_of(program: Path) -> list[str]:
    listing = subprocess.run([program, "--list"], capture_output=True, text=True, check=False).stdout
    return [line.strip() for line in listing.splitlines() if line.startswith("\t")]


def run_test(program: Path, arguments: list[str], log: Path, seconds: float) -> Outcome:
    with tempfile.TemporaryDirectory() as scratch, log.open("w") as output:
        report = Path(scratch) / "report.json"
        try:
            # Some tests read files that lie beside the program.
            status = subprocess.run([program, "--wimpy", *arguments], cwd=program.parent, timeout=seconds, check=False,
                                    env={**os.environ, "CL_CONFORMANCE_RESULTS_FILENAME": str(report)},
                                    stdin=subprocess.DEVNULL, stdout=output, stderr=subprocess.STDOUT).returncode
        except subprocess.TimeoutExpired:
            return Outcome.TIMED_OUT
        verdicts = set(json.loads(report.read_text())["results"].values()) if report.exists() else set()
    if status != 0 or not verdicts or not verdicts <= {"pass", "skip"}:
        return Outcome.FAILED
    return Outcome.PASSED if "pass" in verdicts else Outcome.SKIPPED


def run_suite(suite: Suite, options: argparse.Namespace) -> collections.Counter[Outcome]:
    """Empty if the suite is not built, or none of its tests is chosen."""
    counts: collections.Counter[Outcome] = collections.Counter()
    program = next((path for path in options.cts.resolve().rglob(suite.program) if path.is_file()), None)
    if program is None:
        return counts
    logs = options.logs / suite.name
    logs.mkdir(parents=True, exist_ok=True)
    for test in fnmatch.filter(tests_of(program), options.tests):
        log = logs / f"{test}.log"
        outcome = run_test(program, [*suite.arguments, test], log, options.timeout)
        counts[outcome] += 1
        if outcome in (Outcome.FAILED, Outcome.TIMED_OUT):
            print(f"{suite.name} {test} {outcome.value}: see {log}", file=sys.stderr, flush=True)
    return counts


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def main() -> int:
    by_name = {suite.name: suite for suite in SUITES}
    parser = argparse.ArgumentParser(description=__doc__, epilog="suites: " + " ".join(sorted(by_name)))
    parser.add_argument("cts", type=Path, help="the folder in which the CTS was built")
    parser.add_argument("suites", nargs="*", help="by default, all")
    parser.add_argument("--tests", default="*", metavar="GLOB", help="only the tests with such a name")
    parser.add_argument("--timeout", type=float, default=600, metavar="SECONDS", help="for each test (%(default)s)")
    parser.add_argument("--logs", type=Path, default=Path("cts-logs"), metavar="FOLDER",
                        help="for each test's output (%(default)s)")
    options = parser.parse_intermixed_args()
    if unknown := set(options.suites) - set(by_name):
        parser.error(f"no such suite: {' '.join(sorted(unknown))}")
    if not options.cts.is_dir():
        parser.error(f"no such folder: {options.cts}")

    print_row("suite", *(outcome.value for outcome in Outcome), "seconds")
    print_row(*["---"] * (len(Outcome) + 2))
    is_clean = True
    for name in options.suites or sorted(by_name):
        start = time.monotonic()
        counts = run_suite(by_name[name], options)
        print_row(name if counts else f"{name} (no tests found)", *(counts[outcome] for outcome in Outcome),
                  round(time.monotonic() - start))
        is_clean &= bool(counts) and counts[Outcome.FAILED] + counts[Outcome.TIMED_OUT] == 0
    return 0 if is_clean else 1


if __name__ == "__main__":
    sys.exit(main())
