"""SYCL programs, built by DPC++ with its default options, run through `weft run` and with nothing set.

`scripts/test --sycl` installs the compiler and runs these. Programs are kept in build/sycl until their source changes.
"""
import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SOURCES = Path(__file__).parent / "programs"
WEFT = ROOT / "build/bin/weft"
DPCPP = Path(os.environ["DPCPP_ROOT"])
ONEDPL = os.environ.get("DPL_ROOT")

CONFIGURATIONS = {"default": {}, "eager": {"WEFT_SPECIALIZE": "eager"}, "fiber": {"WEFT_EXECUTOR": "fiber"}}
PRINTED = {
    "formatted": "item 2 has 0.50 and text\n",
    "streamed": "vector 4, -5 1.5 ff\n",
    "assertionHolds": "64 passed\n",
}
CASES = [(source.stem, name) for source in sorted(SOURCES.glob("*.cpp"))
         for name in re.findall(r"^CASE\((\w+)\)", source.read_text(), re.MULTILINE)]


def built(name):
    if name == "algorithms" and not ONEDPL:
        pytest.skip("DPL_ROOT does not name a copy of oneDPL")
    source, program = SOURCES / f"{name}.cpp", ROOT / "build/sycl" / name
    changed = max(each.stat().st_mtime for each in (source, SOURCES / "cases.h"))
    if not program.exists() or program.stat().st_mtime < changed:
        program.parent.mkdir(exist_ok=True)
        # Apart from -fsycl and the standard, these only stand in for activating the compiler's environment.
        subprocess.run([DPCPP / "bin/icpx", "-fsycl", "-std=c++20", f"--gcc-toolchain={DPCPP}",
                        f"--sysroot={DPCPP}/x86_64-conda-linux-gnu/sysroot", "-target", "x86_64-conda-linux-gnu",
                        f"-I{DPCPP}/include", *([f"-I{ONEDPL}/include"] if ONEDPL else []), f"-L{DPCPP}/lib",
                        f"-Wl,-rpath,{DPCPP}/lib", source, "-o", program], check=True)
    return program


def run(program, case, configuration, command="run"):
    settings = {"WEFT_CACHE": "0", "WEFT_VERIFY": "1"} | CONFIGURATIONS[configuration]
    return subprocess.run([WEFT, command, "--", built(program), case], env=settings, capture_output=True, text=True,
                          timeout=300, check=False)


@pytest.mark.parametrize("configuration", CONFIGURATIONS)
@pytest.mark.parametrize("program, case", [each for each in CASES if each[1] != "assertionFails"])
def test_case(program, case, configuration):
    finished = run(program, case, configuration)
    assert (finished.returncode, finished.stderr, finished.stdout) == (0, "", PRINTED.get(case, ""))


@pytest.mark.parametrize("configuration", CONFIGURATIONS)
def test_a_failed_assertion_is_printed_and_thrown(configuration):
    finished = run("output", "assertionFails", configuration)
    assert re.match(r'.*output\.cpp:\d+: .*global id \[63,0,0\], local id \[15,0,0\]: '
                    r'Assertion `own < limit && "too far"` failed', finished.stderr)
    assert (finished.returncode, finished.stdout) == (1, "")


def test_a_sound_program_passes_the_checker():
    finished = run("groups", "localMemoryTransposesATile", "default", "check")
    assert finished.returncode == 0, finished.stderr
