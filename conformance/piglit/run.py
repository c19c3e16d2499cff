#!/usr/bin/python3
"""Runs piglit's OpenCL tests on whatever driver the ICD loader finds, and names those that fail unexpectedly.

The exit status is 0 only if some test passed, and none failed but those that docs/conformance.md explains.
"""
import argparse
import bz2
import collections
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

EXPECTED_FAILURES = {
    "api@clcreateprogramwithbinary",
    "api@clgetcommandqueueinfo",
    "api@clgetdeviceinfo",
    "api@clgetextensionfunctionaddressforplatform",
    "api@clgetkernelarginfo",
    "api@clsetkernelarg",
    "program@build@include-directories",
    "program@execute@builtin@builtin-float-exp10-1.0.generated",
    "program@execute@builtin@builtin-float-tanpi-1.0.generated",
}
SAMPLE_STEP = 6
SECONDS_PER_TEST = 300


def run_piglit(folder: Path, *options: str | Path) -> dict[str, Any]:
    subprocess.run(["piglit", "run", "--overwrite", "--timeout", str(SECONDS_PER_TEST), *options, "cl", folder],
                   env={**os.environ, "PIGLIT_COMPRESSION": "bz2"}, stdout=subprocess.DEVNULL, check=True)
    tests: dict[str, Any] = json.loads(bz2.decompress((folder / "results.json.bz2").read_bytes()))["tests"]
    return tests


def sample_of(names: list[str]) -> list[str]:
    """The tests that run kernels take nearly all the time."""
    return [name for index, name in enumerate(sorted(names))
            if index % SAMPLE_STEP == 0 or not name.startswith("program@execute")]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sample", action="store_true", help=f"of the tests of kernels, run one in {SAMPLE_STEP}")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        results, chosen = Path(scratch) / "results", Path(scratch) / "chosen"
        names = list(run_piglit(results, "--dry-run"))
        chosen.write_text("\n".join(sample_of(names) if options.sample else names))
        tests = run_piglit(results, "--test-list", chosen)

    unexpected = [name for name, test in tests.items() if test["result"] not in ("pass", "skip")
                  and not (test["result"] == "fail" and name in EXPECTED_FAILURES)]
    for name in unexpected:
        print(f"{name}: {tests[name]['result']}\n{tests[name]['out'][-2000:]}{tests[name]['err'][-2000:]}")
    counts = collections.Counter(test["result"] for test in tests.values())
    print("piglit:", *(f"{count} {result}," for result, count in counts.most_common()), f"{len(unexpected)} unexpected")
    return 0 if counts["pass"] and not unexpected else 1


if __name__ == "__main__":
    sys.exit(main())
