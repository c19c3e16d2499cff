"""Ways in which CPU OpenCL drivers fail, as cases that run on any driver.

usage: python3 -m conformance.cases [TOPIC or CASE...]

Each case runs on the first platform, in a process of its own. There is one line per failure, then
'N passed, N failed'; the exit status is 0 only if none failed. Needs Linux, numpy and pyopencl.

A case is valid OpenCL unless its description starts with one of:
  Bad input:        the driver must answer with an error, or at least neither crash nor hang.
  Beyond the spec:  the specification is silent, but applications depend on it.
The topics settings, variants, tuning, short_runs, calls and resources test Weft's own promises, which other drivers
do not make.
"""
import importlib
import os
import signal
import sys

from .isolation import CASES, isolate

TOPICS = ["barriers", "private_memory", "arguments", "lanes", "printing", "building", "queues", "callbacks",
          "progress", "guest", "settings", "variants", "tuning", "resources", "calls", "totals", "short_runs"]


def main(names: list[str]) -> int:
    os.environ["PYOPENCL_NO_CACHE"] = "1"
    for topic in TOPICS:
        importlib.import_module(f".{topic}", __package__)
    if unknown := set(names) - set(TOPICS) - {case.name for case in CASES}:
        print(f"no such topic or case: {' '.join(sorted(unknown))}", *(f"{case.topic}: {case.name}" for case in CASES),
              sep="\n  ", file=sys.stderr)
        return 2
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the running case is ended too
    chosen = [case for case in CASES if not names or case.topic in names or case.name in names]
    failed = 0
    for case in chosen:
        if reason := isolate(case):
            print(f"FAIL {case.name}: {reason}", flush=True)
            failed += 1
    print(f"{len(chosen) - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
