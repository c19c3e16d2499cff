"""`weft check`, `weft explain`, gdb and perf's map."""
import os
import re
import resource
import struct
import subprocess
import sys
from pathlib import Path

import pytest

from bench.tests.command import WEFT, weft

WORKLOADS = Path(__file__).parents[2] / "bench" / "workloads"

CLIENT = '''
import sys
import numpy as np
import pyopencl as cl

context = cl.Context(cl.get_platforms()[0].get_devices())
queue = cl.CommandQueue(context)
source = "kernel void k(global int* a, global int* fixed, local int* shared) {\\n" \\
         "  int i = get_global_id(0), l = get_local_id(0);\\n" + sys.argv[1] + "\\n}"
kernel = cl.Kernel(cl.Program(context, source).build(sys.argv[2:]), "k")
values = np.zeros(192, np.int32)
whole = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=values)
fixed = cl.Buffer(context, cl.mem_flags.READ_ONLY | cl.mem_flags.COPY_HOST_PTR, hostbuf=values)
part = whole.get_sub_region(256, 256)
for launch in range(2):
    kernel(queue, (64,), (32,), part, fixed, cl.LocalMemory(128))
cl.enqueue_copy(queue, values, whole)
print(values[:64].sum(), values[64:128].sum(), values[128:].sum())
'''
SYNC = "barrier(CLK_LOCAL_MEM_FENCE);"


def program(body, *options):
    return [sys.executable, "-W", "ignore", "-c", CLIENT, body, *options]


def reports(finished):
    return re.findall(r"^weft: (.*) in kernel 'k'$", finished.stderr, re.MULTILINE)


def test_an_overrun_is_described_and_not_performed():
    finished = weft("check", "--", *program("  a[i + 1] = 7;"))
    assert (finished.returncode, finished.stdout) == (1, f"0 {63 * 7} 0\n")
    assert finished.stderr.splitlines() == [
        "weft: out-of-bounds write in kernel 'k'",
        "  at program.cl:3:12",
        "      a[i + 1] = 7;",
        "  write of 4 bytes at offset 256 of argument 0 'a', which has 256 bytes",
        "  by work-item (63, 0, 0), which is (31, 0, 0) of group (1, 0, 0)",
        "weft: out-of-bounds write in kernel 'k' at program.cl:3:12 on argument 0 'a': 1 more time in later launches",
        "weft: the check found the faults above"]


@pytest.mark.parametrize("body, kind, detail", [
    ("a[i] = fixed[i - 1];", "out-of-bounds read", "offset -4 of argument 1 'fixed'"),
    ("int own[4] = {0}; own[i % 5] = 1; a[i] = own[1];", "out-of-bounds write", "private variable 'own'"),
    ("int own[4] = {0}; a[i] = *(own + 4);", "out-of-bounds read", "offset 16 of private variable 'own'"),
    ("constant int table[3] = {1, 2, 3}; a[i] = table[i & 3];", "out-of-bounds read", "constant variable 'table'"),
    ("local int t[31], u[31]; (i > 40 ? u : t)[l] = i;", "out-of-bounds write", "offset 124 of local variable"),
    ("shared[l + 1] = i;", "out-of-bounds write", "offset 128 of argument 2 'shared'"),
    ("vstore2((int2)(1), 0, a + 63 + 64 * l);", "out-of-bounds write", "argument 0 'a'"),
    ("atomic_inc(a + 64);", "out-of-bounds write", "atomic write of 4 bytes at offset 256"),
    (f"if (l < 20) {SYNC}", "divergent barrier", "only 20 of 32 work-items"),
    (f"if (l == 5) return; {SYNC}", "divergent barrier", "only 31 of 32 work-items"),
    (f"shared[l] = 0; {SYNC} shared[l] = i; a[i] = shared[31 - l];", "data race on local memory", "with no barrier"),
    ("a[i / 2] += i + 1;", "data race on global memory", "since the write at program.cl:3:"),
    (f"if (l < 31) shared[l] = 1; {SYNC} a[i] = shared[l];", "read of uninitialised local memory", "offset 124"),
    ("a[l] = i;", "data race between groups", "after the write at program.cl:3:"),
    ("fixed[i] = 1;", "write to a read-only buffer", "64 times in this launch"),
])
def test_each_kind_of_fault_is_found(body, kind, detail):
    finished = weft("check", "--", *program(body))
    assert (finished.returncode, set(reports(finished))) == (1, {kind})
    assert detail in finished.stderr


@pytest.mark.parametrize("body", [
    f"shared[l] = i; {SYNC} a[i] = shared[31 - l]; {SYNC} shared[l] = 0;",
    f"if (l == 0) *shared = 0; {SYNC} atomic_inc(shared); atomic_add(a, 1);",
    "((global char*)a)[i] = 1;",
    "a[0] = 1;",
    "a[i] = work_group_reduce_add(i) + sub_group_broadcast(l, 1);",
    "shared[l] = i; sub_group_barrier(CLK_LOCAL_MEM_FENCE); a[i] = shared[l ^ 1];",
    "event_t e = async_work_group_copy(shared, fixed, 32, 0); wait_group_events(1, &e); a[i] = shared[31 - l];",
])
def test_a_sound_kernel_is_left_in_peace(body):
    finished = weft("check", "--", *program(body, "-cl-std=CL3.0"))
    assert (finished.returncode, finished.stderr) == (0, "")
    assert finished.stdout.split()[::2] == ["0", "0"]


NECK_AND_NECK = '''
import numpy as np
import pyopencl as cl

context = cl.Context(cl.get_platforms()[0].get_devices())
queue = cl.CommandQueue(context)
source = "kernel void k(global int* a) { for (int i = 0; i < 1 << 20; ++i) a[i] = i + 1; }"
kernel = cl.Program(context, source).build().k
for launch in range(4):
    zeros = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=np.zeros(1 << 20, np.int32))
    kernel(queue, (4,), (1,), zeros).wait()
'''


def test_groups_may_write_one_value_at_the_same_moment():
    finished = weft("check", "--", sys.executable, "-W", "ignore", "-c", NECK_AND_NECK)
    assert (finished.returncode, finished.stderr) == (0, "")


def test_strict_adds_races_that_write_one_value():
    assert reports(weft("check", "--strict", "--", *program("a[i / 2] = 1;"))) == ["data race on global memory"]


def test_a_kernel_prints_although_the_host_has_used_wide_characters():
    command = program('if (i == 5) printf("item %d\\n", i);')
    command[command.index(CLIENT)] = "import ctypes; ctypes.CDLL(None).putwchar(ord('>'))" + CLIENT
    assert weft("run", "--", *command).stdout == ">item 5\nitem 5\n0 0 0\n"


def test_check_fails_on_a_finding_where_no_file_may_grow():
    faulty = program("a[i + 1] = 7;")
    weft("run", "--", *program(""))  # pyopencl writes its own cache.
    finished = weft("check", "--", *faulty, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)))
    assert (finished.returncode, finished.stdout, reports(finished)) == (1, f"0 {63 * 7} 0\n", ["out-of-bounds write"])


def test_check_passes_on_the_status_of_the_program():
    assert weft("check", "--", "sh", "-c", "exit 42").returncode == 42


def test_the_workloads_have_no_fault():
    finished = weft("check", "--", WEFT, "bench", "--size", "small", "--executors", "fiber", "--platforms", "none",
                    "--seconds", "0.001")
    assert (finished.returncode, "in kernel" in finished.stderr) == (0, False), finished.stderr


@pytest.mark.parametrize("workload, right, wrong, kind", [
    ("sgemm_tiled", "    barrier(CLK_LOCAL_MEM_FENCE);\n  }", "  }", "data race on local memory"),
    ("scan", "  scratch[i - GROUP] = 0;\n", "", "read of uninitialised local memory"),
    ("gaussian_direct", "x >= width", "x > width", "out-of-bounds read"),
    ("reduction", "    }\n    barrier(CLK_LOCAL_MEM_FENCE);", "barrier(CLK_LOCAL_MEM_FENCE); }", "divergent barrier"),
    ("histogram", "atomic_add(&counts[bin], own[bin])", "counts[bin / 2] += own[bin]", "data race on global memory"),
])
def test_a_bug_planted_in_a_workload_is_found(workload, right, wrong, kind, tmp_path):
    source = (WORKLOADS / f"{workload}.cl").read_text()
    assert right in source
    (tmp_path / f"{workload}.cl").write_text(source.replace(right, wrong))
    finished = weft("check", "--", WEFT, "bench", "--size", "small", "--executors", "fiber", "--platforms", "none",
                    "--filter", f"^{workload.replace('_', '-')}$", "--kernels", tmp_path)
    assert f"weft: {kind} in kernel" in finished.stderr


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
    program.cl:5:\d+: gather: .*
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
    ([], "program.cl:1:43: error"),
    (["-DN=1", "--kernel", "fast"], "no kernel is named fast; the source has: other slow"),
    (["-DN=1", "--local", "4096,2"], "at most 4096 work-items"),
    (["-DN=1", "-cl-make-it-quick"], "-cl-make-it-quick"),
])
def test_explain_names_the_cause_of_a_failure(arguments, complaint, tmp_path):
    (tmp_path / "k.cl").write_text(SLOW)
    finished = weft("explain", "k.cl", *arguments)
    assert (finished.returncode, finished.stdout) == (1, "")
    assert complaint in finished.stderr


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
    assert [path.parents[1] for path in home.rglob("twice.h")] == [home / "weft/sources"]
    nested = next(home.rglob("twice.h")).parent / "include"
    nested.mkdir()
    (nested / "twice.h").touch()
    assert re.search(r"size +0[. ]", weft("cache", env=cache).stdout)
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
