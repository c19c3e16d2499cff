"""Runs generated kernels on the first OpenCL platform, and compares each with its own evaluation, bit for bit.

The `WEFT_*` settings of the environment choose what is tested, unless --spread draws them.
"""
import argparse
import functools
import itertools
import multiprocessing
import shlex
import sys
import time
import traceback
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing

from .cases import program
from .datatypes import ELEMENTS
from .driver import Driver, Settings
from .generate import generate
from .launch import read_only
from .spread import Spread
from .trial import Trial, reference_for

# Seeds that have the same quotient by this share their settings, a process and a program.
BATCH = 40
PROGRESS_SECONDS = 60


def run_batch(options: argparse.Namespace, seeds: range, settings: Settings) -> tuple[int, int]:
    """Returns how many kernels ran, and how many of them failed."""
    cases = [generate(seed) for seed in seeds]
    source = program(cases)
    failed = 0
    with closing(Driver(settings, options.seconds)) as driver:
        trial = Trial(driver, reference_for(settings, options.seconds))
        for index, (seed, case) in enumerate(zip(seeds, cases)):
            if options.show:
                print(f"// seed {seed}\n{case}", flush=True)
            try:
                report = trial.mismatch(case, source, f"k{index}")
                if report and not options.no_shrink:
                    report += "\n" + trial.shrunk(case, report, options.shrink_seconds)
            except Exception:
                report = f"the generator itself failed\n{traceback.format_exc()}"
            if report:
                failed += 1
                named = shlex.join(f"{name}={value}" for name, value in settings.items())
                print(f"seed {seed}" + f", with {named}" * bool(settings) + f": {report}", flush=True)
                if options.stop:
                    return index + 1, failed
    return len(cases), failed


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m conformance.generator", description=__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=100, help="how many kernels to run")
    parser.add_argument("--spread", type=shlex.split, metavar="WEFT",
                        help=f"test the driver of this `weft` command, with other settings for every {BATCH} seeds")
    parser.add_argument("--jobs", type=int, default=1, help="how many processes run kernels at once")
    parser.add_argument("--seconds", type=float, default=30, help="the processor time after which a kernel has hung")
    parser.add_argument("--show", action="store_true", help="print each kernel before it runs")
    parser.add_argument("--no-shrink", action="store_true", help="only name the seeds that fail")
    parser.add_argument("--shrink-seconds", type=float, default=120, help="how long to shrink one kernel at most")
    parser.add_argument("--stop", action="store_true", help="stop at the first failure")
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    spread = Spread(options.spread) if options.spread else None
    first, end = options.first, options.first + options.count
    batches = [range(max(start, first), min(start + BATCH, end)) for start in range(first - first % BATCH, end, BATCH)]
    draws = [spread.draw(seeds.start // BATCH) if spread else ("", {}) for seeds in batches]
    for name, element in itertools.product(("in", "table", "matrix"), ELEMENTS):
        read_only(name, element)  # once, for every process to inherit

    ran: Counter[str] = Counter()
    failed: Counter[str] = Counter()
    started = reported = time.monotonic()
    with ProcessPoolExecutor(options.jobs, multiprocessing.get_context("fork")) as pool:
        work = functools.partial(run_batch, options), batches, [settings for _, settings in draws]
        for (count, failures), (kind, settings) in zip(pool.map(*work) if options.jobs > 1 else map(*work), draws):
            for row in ("all", *((kind, "cpu " + settings.get("WEFT_CPU", "native")) if spread else ())):
                ran[row] += count
                failed[row] += failures
            if time.monotonic() - reported > PROGRESS_SECONDS:
                reported = time.monotonic()
                print(f"below seed {first + ran['all']}: {failed['all']} failed, after {reported - started:.0f} s",
                      file=sys.stderr, flush=True)
            if failures and options.stop:
                pool.shutdown(cancel_futures=True)
                break
    for row in sorted(ran.keys() - {"all"}, key=lambda row: (row.startswith("cpu "), row)):
        print(f"{row:<16}{ran[row]:>7} run{failed[row]:>7} failed")
    print(f"{ran['all'] - failed['all']} passed, {failed['all']} failed, in {time.monotonic() - started:.0f} s")
    return 1 if failed["all"] else 0


if __name__ == "__main__":
    sys.exit(main())
