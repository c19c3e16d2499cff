"""`weft explain`, gdb and perf's map."""
import os
import re
import struct
import subprocess
from pathlib import Path

import pytest

from bench.tests.command import WEFT, weft
from cli.tests.client import CLIENT, program, script


def test_a_kernel_prints_although_the_host_has_used_wide_characters():
    command = program('if (i == 5) printf("item %d\\n", i);')
    command[command.index(CLIENT)] = "import ctypes; ctypes.CDLL(None).putwchar(ord('>'))" + CLIENT
    assert weft("run", "--", *command).stdout == ">item 5\nitem 5\n0 0 0\n"


SLOW = """kernel void other(global int* a) { a[0] = N; }
kernel void slow(global float* out, global const float* in, global const int* where, volatile global int* lock) {
  local float tile[64];
  const int l = get_local_id(0);
  const float x = sqrt(in[where[l] * 3]);
  tile[l] = x;
  barrier(CLK_LOCAL_MEM_FENCE);
  while (atomic_xchg(lock, 1)) {}
  out[l] = x + tile[63 - l];
  atomic_xchg(lock, 0);
}
"""


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_explain_names_regions_gathers_and_what_stays_scalar(newline, tmp_path):
    (tmp_path / "my kernel.cl").write_text(SLOW, newline=newline)
    finished = weft("explain", "my kernel.cl", "--kernel", "slow", "--local", "64", "-D", "N=1")
    assert finished.returncode == 0
    assert re.fullmatch(r"""kernel slow, in groups of 64x1x1
  region 1, lines 5-6: \d+ lanes along x.* work-items at once
    my kernel.cl:5:\d+: gather: .* \(about \d+% of the region\)
      const float x = sqrt\(in\[where\[l\] \* 3\]\);
  region 2, lines 8-10: scalar, because a loop waits for another work-item
  kept across barriers: 4 bytes for each work-item
  schedule: merge=0 .* region2.bundle=1x1x1 .*
""", finished.stdout)


def test_explain_hands_on_each_option_as_it_was_typed(tmp_path):
    (tmp_path / "k.cl").write_text("kernel void k(global char* v) { _Static_assert(sizeof TEXT + DIGIT == 52, \"\"); }")
    finished = weft("explain", "k.cl", '-DTEXT="a b"', "-DDIGIT='0'", "-I", "odd name\\")
    assert finished.returncode == 0, finished.stderr


def test_explain_shows_code_on_request(tmp_path):
    (tmp_path / "k.cl").write_text(SLOW)
    assert "define void @weft.block.other" in weft("explain", "k.cl", "--ir", "-DN=1").stdout
    assert "weft.block.other:" in weft("explain", "k.cl", "--asm", "-DN=1").stdout


@pytest.mark.parametrize("arguments, complaint", [
    ([], "k.cl:1:43: error"),
    (["-DN=1", "--kernel", "fast"], "no kernel is named fast; the source has: other slow"),
    (["-DN=1", "--local", "4096,2"], "at most 4096 work-items"),
    (["-DN=1", "-cl-make-it-quick"], "-cl-make-it-quick"),
])
def test_explain_names_the_cause_of_a_failure(arguments, complaint, tmp_path):
    (tmp_path / "k.cl").write_text(SLOW)
    finished = weft("explain", "k.cl", *arguments)
    assert (finished.returncode, finished.stdout) == (1, "")
    assert complaint in finished.stderr


def test_explain_puts_the_costliest_remark_first(tmp_path):
    (tmp_path / "k.cl").write_text("""\ufeffkernel void k(global float* out, global float* in, global int* at, int n) {
      float sum = in[at[get_global_id(0)]];
      for (int step = 0; step < n; ++step) sum += in[at[step * n + get_global_id(0)]];
      out[get_global_id(0)] = sum;
    }""")
    assert re.findall(r"k.cl:(\d):\d+: gather", weft("explain", "k.cl").stdout)[:2] == ["3", "2"]


def test_explain_is_held_to_one_kernel_of_a_program_and_does_not_repeat_itself():
    command = script("""
built = cl.Program(context, '''kernel void one(global int* a, int n) { a[get_global_id(0)] = n; }
                               kernel void two(global int* a, int n) { a[get_global_id(0)] = -n; }''').build()
for kernel in [built.one, built.two]:
    for n in range(2):
        kernel(queue, (4096,), (64,), zeros(4096), np.int32(n)).wait()""")
    said = weft("explain", "--kernel", "two", "--", *command, env={"WEFT_SPECIALIZE": "eager"}).stderr
    assert re.findall(r"variant of (\w+)", said) == ["two", "two"]
    assert said.count("region 1, line 2") == 1 and said.endswith("like an earlier one\n")
    assert "kernel void two" in Path(re.search(r"source: (.*)", said)[1]).read_text()


def test_a_running_program_is_explained(monkeypatch):
    monkeypatch.setenv("WEFT_LOG", "explain")
    assert re.search(r"region 1, line 3: \d+ lanes along x", weft("run", "--", *program("a[i] = i;")).stderr)


def test_gdb_stops_one_work_item_at_a_line_and_prints_its_variables():
    commands = ["set breakpoint pending on", "break program.cl:4 if global_id[0] == 37", "run", "print i",
                "print twice", "print local_id", "print fixed[0]", "print t[5]", "delete", "continue"]
    command = ["run", "--", "gdb", "-batch", "-nx", *(f"-ex={command}" for command in commands), "--args",
               *program("  local int t[32]; t[l] = -i; int twice = 2 * i;\n  a[i] = twice + l;", "-g")]
    for _cold_then_warm in range(2):
        finished = weft(*command, env={"WEFT_CACHE": 1})
        assert re.search(r"^4\s+a\[i\] = twice \+ l;$", finished.stdout, re.MULTILINE)
        assert re.findall(r"^\$\d = (.*)$", finished.stdout, re.MULTILINE) == ["37", "74", "{5, 0, 0}", "0", "-37"]
        assert "exited normally" in finished.stdout


def test_sources_kept_for_gdb_stay_in_the_cache_and_go_with_it(tmp_path, monkeypatch):
    (tmp_path / "twice.h").write_text("int twice(int x) { return 2 * x; }\n")
    (tmp_path / "a/b/c").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "a/b/c")
    home = tmp_path / "home"
    cache = {"WEFT_CACHE_DIR": home / "weft"}
    body = '  int twice(int); a[i] = twice(i);\n}\n#include "twice.h"\nvoid unused(void) {'
    assert weft("run", "--", *program(body, "-g", "-I../../.."), env=cache).stdout == f"0 {63 * 64} 0\n"
    assert [path.parents[1] for path in home.rglob("*.[ch]*") if path.is_file()] == [home / "weft/sources"]
    nested = next(home.rglob("program.cl")).parent / "include"
    nested.mkdir()
    (nested / "twice.h").touch()
    assert re.search(r"size +[1-9]\d* B of", weft("cache", env=cache).stdout)
    assert weft("cache", "--clear", env=cache).returncode == 0
    assert [path for path in home.rglob("*") if path.is_file()] == []


@pytest.mark.parametrize("setting, is_mapped", [("1", True), ("0", False)])
def test_perf_is_told_the_names_of_kernels_only_on_request(setting, is_mapped):
    with subprocess.Popen([WEFT, "run", "--", *program("a[i] = i;")], env={**os.environ, "WEFT_PERF": setting}) as run:
        pass
    names = Path(f"/tmp/perf-{run.pid}.map")
    assert names.exists() == is_mapped
    if is_mapped:
        assert re.match(r"[0-9A-F]+ [0-9A-F]+ weft\.block\.k\n", names.read_text())
        names.unlink()


def test_perf_is_told_the_lines_of_a_program_built_for_debugging():
    command = [WEFT, "run", "--", *program("a[i] = i;", "-g")]
    with subprocess.Popen(command, env={**os.environ, "WEFT_PERF": "1"}) as run:
        pass
    names, dump = Path(f"/tmp/perf-{run.pid}.map"), Path(f"/tmp/jit-{run.pid}.dump")
    start, records = int(names.read_text().split()[0], 16), dump.read_bytes()
    names.unlink()
    dump.unlink()
    assert records.startswith(b"DTiJ")
    function, _, first_address, first_line = struct.unpack_from("QQQI", records, 56)
    assert (function, first_address, first_line) == (start, start, 1)
