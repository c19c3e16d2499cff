"""`weft profile`."""
import json
import re
from pathlib import Path

import pytest

from bench.tests.command import weft
from cli.tests.client import HOT_PROGRAM, script


def profile(tmp_path, **settings):
    finished = weft("profile", "--json", "out.json", "--", *HOT_PROGRAM, env=settings)
    assert finished.returncode == 0, finished.stderr
    return finished.stdout, json.loads((tmp_path / "out.json").read_text())


def test_the_hottest_kernel_comes_first_with_its_hottest_line(tmp_path):
    text, found = profile(tmp_path, WEFT_SPECIALIZE="eager")
    hot, cold = found["kernels"]
    assert (hot["name"], cold["name"], cold["launches"], hot["quick_seconds"]) == ("chase", "clear", 300, 0)
    assert hot["compile_seconds"] > 0 and 0 < hot["seconds"] < found["wall_seconds"]
    assert sum(stretch["busy"] for stretch in cold["timeline"]) == pytest.approx(cold["seconds"])
    assert {each["name"]: (each["count"], each["bytes"]) for each in found["transfers"]} == {"read": (1, 16384)}
    line = hot["lines"][0]
    assert "at = next[at]" in Path(line["file"]).read_text().splitlines()[line["line"] - 1]
    assert line["remarks"][0]["text"].startswith("gather") and line["remarks"][0]["advice"]
    assert re.search(r"^chase .*\nclear .* 300 .*\n-+\nread of ", text, re.MULTILINE)
    assert re.search(r"%  .*program.cl:5\n +at = next\[at\].*\n +gather: .*\n +Try: ", text)


def test_quick_and_scalar_code_are_named(tmp_path):
    _, found = profile(tmp_path, WEFT_SPECIALIZE="off", WEFT_VECTORIZE=0)
    hot = found["kernels"][0]
    assert hot["quick_seconds"] == pytest.approx(hot["seconds"], rel=1e-3)
    assert hot["lines"][0]["remarks"][0]["text"].startswith("scalar, because")


def test_the_names_of_cpp_kernels_are_shown_as_their_source_has_them(tmp_path):
    names = {"_Z5scalePfi": "scale(float*, int)", "_ZTSZ4mainE4blur": "blur", "_Znot": "_Znot", "f": "f"}
    finished = weft("profile", "--json", "out.json", "--", *script(f"""
for name in {list(names)}:
    built = cl.Program(context, "kernel void %s(global int* a) {{}}" % name).build()
    cl.Kernel(built, name)(queue, (1,), None, zeros(1)).wait()"""))
    assert {each["name"] for each in json.loads((tmp_path / "out.json").read_text())["kernels"]} == set(names)
    assert all(f"\n{title}  " in finished.stdout for title in names.values())


def test_brief_commands_are_all_counted_although_few_are_timed(tmp_path):
    finished = weft("profile", "--json", "out.json", "--", *script("""
kernel, values, copy = cl.Program(context, "kernel void k(global int* a) { ++*a; }").build().k, zeros(1), bytearray(4)
for launch in range(5003):
    kernel(queue, (1,), (1,), values)
    cl.enqueue_copy(queue, copy, values)"""))
    found = json.loads((tmp_path / "out.json").read_text())
    [kernel], [read] = found["kernels"], found["transfers"]
    assert (kernel["launches"], read["count"], read["bytes"]) == (5003, 5003, 4 * 5003)
    assert "read of 19.5 KiB" in finished.stdout


def test_the_program_keeps_its_output_its_status_and_its_signal():
    finished = weft("profile", "--", *script("""
import os, signal
signal.signal(signal.SIGURG, lambda *_: print("urgent"))
run("kernel void k(global int* a) { a[0] = 1; }", 1, 1, zeros(1))
os.kill(os.getpid(), signal.SIGURG)
raise SystemExit(7)"""))
    assert finished.returncode == 7
    assert finished.stdout.startswith("urgent\nTime in kernels")


def test_a_profile_of_nothing_fails():
    finished = weft("profile", "--", "true")
    assert (finished.returncode, finished.stdout) == (1, "")
    assert "launched no kernel" in finished.stderr
