"""Runs generated kernels on the first OpenCL platform, and compares each with its own evaluation, bit for bit.

The `WEFT_*` settings of the environment choose what is tested, unless --spread draws them.
"""
import argparse
import functools
import multiprocessing
import os
import shlex
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .cases import Case, program
from .datatypes import ELEMENTS, Array
from .driver import Driver, Failure, Settings
from .generate import generate
from .launch import read_only
from .shrink import shrink
from .spread import Spread

# Seeds that have the same quotient by this share their settings, a process and a program.
BATCH = 50


def differences(found: Array, expected: Array) -> Array:
    """The indices at which bits differ, but for those of a NaN or of padding."""
    if expected.dtype.names:
        return np.flatnonzero(found != expected)
    word = f"u{expected.itemsize}"
    return np.flatnonzero((found.view(word) != expected.view(word)) & ~(np.isnan(found) & np.isnan(expected)))


@dataclass
class Trial:
    driver: Driver
    library: Driver  # scalar code for the same instruction set

    def mismatch(self, case: Case, source: str = "", name: str = "k0") -> str:
        """Describes the first wrong value, or is empty."""
        expected = case.expected(self.library.evaluate)
        try:
            found = self.driver.run(source or program([case]), name, case.parameters, case.launch)
        except Failure as failure:
            return str(failure)
        for buffer, values in expected.items():
            if (wrong := differences(found[buffer], values)).size:
                return f"{buffer}[{wrong[0]}] is {found[buffer][wrong[0]]}, not {values[wrong[0]]} ({wrong.size} wrong)"
        return ""

    def shrunk(self, case: Case) -> str:
        small = shrink(case, lambda smaller: bool(self.mismatch(smaller)))
        return (f"// shrunk from {len(program([case]))} to {len(program([small]))} characters: {self.mismatch(small)}\n"
                f"// {small.launch}\n{program([small])}")


def run_batch(options: argparse.Namespace, seeds: range, settings: Settings) -> tuple[int, int]:
    """Returns how many kernels ran, and how many of them failed."""
    scalar = dict(settings, WEFT_EXECUTOR="fiber", WEFT_SPECIALIZE="off", WEFT_THREADS="1")
    cases = [generate(seed) for seed in seeds]
    source = program(cases)
    failed = 0
    with closing(Driver(settings, options.seconds)) as driver, closing(Driver(scalar, options.seconds)) as library:
        trial = Trial(driver, library)
        for index, (seed, case) in enumerate(zip(seeds, cases)):
            if options.show:
                print(f"// seed {seed}: {case.launch}\n{program([case])}", flush=True)
            if mismatch := trial.mismatch(case, source, f"k{index}"):
                failed += 1
                named = shlex.join(f"{name}={value}" for name, value in settings.items())
                report = f"seed {seed}: {mismatch}" + f", with {named}" * bool(settings)
                print(report if options.no_shrink else f"{report}\n{trial.shrunk(case)}", flush=True)
                if options.stop:
                    return index + 1, failed
    return len(cases), failed


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m conformance.generator", description=__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=100, help="how many kernels to run")
    parser.add_argument("--spread", type=Path, metavar="WEFT",
                        help=f"test the driver of this `weft` command, with other settings for every {BATCH} seeds")
    parser.add_argument("--jobs", type=int, default=1, help="how many processes run kernels at once")
    parser.add_argument("--seconds", type=float, default=30, help="the processor time after which a kernel has hung")
    parser.add_argument("--show", action="store_true", help="print each kernel before it runs")
    parser.add_argument("--no-shrink", action="store_true", help="only name the seeds that fail")
    parser.add_argument("--stop", action="store_true", help="stop at the first failure")
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    spread = Spread(options.spread) if options.spread else None
    first, end = options.first, options.first + options.count
    batches = [range(max(start, first), min(start + BATCH, end)) for start in range(first - first % BATCH, end, BATCH)]
    draws = [spread.draw(seeds.start // BATCH) if spread else ("", {}) for seeds in batches]
    for element in ELEMENTS:
        read_only("in", element)  # once, for every process to inherit

    ran: Counter[str] = Counter()
    failed: Counter[str] = Counter()
    with ProcessPoolExecutor(options.jobs, multiprocessing.get_context("fork")) as pool:
        work = functools.partial(run_batch, options), batches, [settings for _, settings in draws]
        for (count, failures), (kind, settings) in zip(pool.map(*work) if options.jobs > 1 else map(*work), draws):
            for row in ("all", *((kind, "cpu " + settings.get("WEFT_CPU", "native")) if spread else ())):
                ran[row] += count
                failed[row] += failures
            if failures and options.stop:
                pool.shutdown(cancel_futures=True)
                break
    for row in sorted(ran.keys() - {"all"}, key=lambda row: (row.startswith("cpu "), row)):
        print(f"{row:<16}{ran[row]:>7} run{failed[row]:>7} failed")
    seconds = sum(os.times()[:4])
    print(f"{ran['all'] - failed['all']} passed, {failed['all']} failed, in {seconds:.0f} s of processor time")
    return 1 if failed["all"] else 0


if __name__ == "__main__":
    sys.exit(main())
