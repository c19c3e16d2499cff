#!/usr/bin/python3
"""Runs an already built Khronos OpenCL CTS in wimpy mode, and prints a table with a row for each suite.

The tests run on whatever driver the ICD loader finds, each in a process of its own and with a time limit.
The exit status is 0 only if every chosen test passed or was skipped by the CTS itself.
"""
import argparse
import enum
import fnmatch
import json
import os
import resource
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Suite:
    name: str
    program: str
    arguments: tuple[str, ...] = ()
    takes_test_name: bool = True


SUITES = [
    *(Suite(name, f"test_{name}") for name in """
        allocations api atomics basic buffers c11_atomics commonfns compiler computeinfo contractions device_execution
        device_partition device_timer events generic_address_space geometrics half integer_ops mem_host_flags pipes
        printf profiling relationals select spirv_new subgroups thread_dimensions vectors workgroups""".split()),
    Suite("buffer_device_address", "test_cl_ext_buffer_device_address"),
    Suite("command_buffer", "test_cl_khr_command_buffer"),
    # It takes the name of its one test for that of a conversion, finds none such, and passes.
    Suite("conversions", "test_conversions", takes_test_name=False),
    Suite("images/copy", "test_cl_copy_images"),
    Suite("images/fill", "test_cl_fill_images"),
    Suite("images/info", "test_cl_get_info"),
    Suite("images/kernel_methods", "test_kernel_image_methods"),
    Suite("images/kernel_read_write", "test_image_streams"),
    Suite("images/read_write", "test_cl_read_write_images"),
    Suite("images/samplerless", "test_samplerless_reads"),
    Suite("kernel_clock", "test_cl_khr_kernel_clock"),
    Suite("math_brute_force", "test_bruteforce"),
    Suite("multiple_device_context", "test_multiples"),
    Suite("mutable_dispatch", "test_cl_khr_mutable_dispatch"),
    # It drops its first argument, and without another runs every test.
    Suite("non_uniform_work_group", "test_non_uniform_work_group", ("dropped",)),
    Suite("SVM", "test_svm"),
]


class Outcome(enum.Enum):
    PASSED = "passed"
    SKIPPED = "skipped"
    FAILED = "failed"
    TIMED_OUT = "timed out"
    NOT_RUN = "not run"

    @property
    def is_clean(self) -> bool:
        return self not in (Outcome.FAILED, Outcome.TIMED_OUT)


@dataclass(frozen=True)
class Result:
    outcome: Outcome
    seconds: float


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


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run_or_recall(program: Path, arguments: list[str], log: Path, options: argparse.Namespace) -> Result:
    record = log.with_suffix(".json")
    if options.resume and record.exists():
        earlier = json.loads(record.read_text())
        if Outcome(earlier["outcome"]).is_clean and earlier["arguments"] == arguments:
            return Result(Outcome(earlier["outcome"]), earlier["seconds"])
    start = processor_seconds()
    result = Result(run_test(program, arguments, log, options.timeout), processor_seconds() - start)
    record.write_text(json.dumps({"arguments": arguments, "outcome": result.outcome.value, "seconds": result.seconds}))
    return result


def matches(test: str, patterns: list[str]) -> bool:
    return any(fnmatch.fnmatchcase(test, pattern) for pattern in patterns)


def run_suite(suite: Suite, options: argparse.Namespace) -> list[Result]:
    """Empty if the suite is not built."""
    program = next((path for path in options.cts.resolve().rglob(suite.program) if path.is_file()), None)
    if program is None:
        return []
    logs = options.logs / suite.name
    logs.mkdir(parents=True, exist_ok=True)
    results = []
    for test in tests_of(program):
        if not matches(test, options.tests or ["*"]) or matches(test, options.without):
            results.append(Result(Outcome.NOT_RUN, 0))
            continue
        log = logs / f"{test}.log"
        arguments = [*suite.arguments, *([test] if suite.takes_test_name else []), *options.extra.split()]
        results.append(run_or_recall(program, arguments, log, options))
        if not results[-1].outcome.is_clean:
            print(f"{suite.name} {test} {results[-1].outcome.value}: see {log}", file=sys.stderr, flush=True)
    return results


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def main() -> int:
    by_name = {suite.name: suite for suite in SUITES}
    parser = argparse.ArgumentParser(description=__doc__, epilog="suites: " + " ".join(sorted(by_name)))
    parser.add_argument("cts", type=Path, help="the folder in which the CTS was built")
    parser.add_argument("suites", nargs="*", help="by default, all")
    parser.add_argument("--tests", action="append", metavar="GLOB", help="only tests with such a name; may be repeated")
    parser.add_argument("--without", action="append", default=[], metavar="GLOB", help="not these; may be repeated")
    parser.add_argument("--extra", default="", metavar="WORDS", help="more arguments for each test, as --extra=-[512]")
    parser.add_argument("--resume", action="store_true", help="count what the logs show as passed without running it")
    parser.add_argument("--timeout", type=float, default=3600, metavar="SECONDS", help="for each test (%(default)s)")
    parser.add_argument("--logs", type=Path, default=Path("cts-logs"), metavar="FOLDER",
                        help="for each test's output (%(default)s)")
    options = parser.parse_intermixed_args()
    if unknown := set(options.suites) - set(by_name):
        parser.error(f"no such suite: {' '.join(sorted(unknown))}")
    if not options.cts.is_dir():
        parser.error(f"no such folder: {options.cts}")

    print_row("suite", *(outcome.value for outcome in Outcome), "processor seconds")
    print_row(*["---"] * (len(Outcome) + 2))
    is_clean = True
    for name in options.suites or sorted(by_name):
        results = run_suite(by_name[name], options)
        outcomes = [result.outcome for result in results]
        print_row(name if results else f"{name} (no tests found)", *map(outcomes.count, Outcome),
                  round(sum(result.seconds for result in results)))
        is_clean &= bool(set(outcomes) - {Outcome.NOT_RUN}) and all(outcome.is_clean for outcome in outcomes)
    return 0 if is_clean else 1


if __name__ == "__main__":
    sys.exit(main())
