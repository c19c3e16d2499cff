"""`weft check`."""
import json
import re
import resource
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from bench.tests.command import WEFT, weft
from cli.tests.client import program, script
from conformance.spirv.kit import assemble

WORKLOADS = Path(__file__).parents[2] / "bench" / "workloads"
SYNC = "barrier(CLK_LOCAL_MEM_FENCE);"
HALF_SET = f"if (l < 16) shared[l] = 1; {SYNC}"
CLEAN = "weft: checked 2 launches of 1 kernel, and found no fault\n"


def reports(finished):
    return re.findall(r"^weft: (.*) in kernel 'k'$", finished.stderr, re.MULTILINE)


def test_an_overrun_is_described_and_not_performed(tmp_path):
    finished = weft("check", "--", *program("  a[i + 1] = 7;"))
    [copy] = tmp_path.rglob("program.cl")
    assert (finished.returncode, finished.stdout) == (1, f"0 {63 * 7} 0\n")
    assert finished.stderr.splitlines() == [
        "weft: out-of-bounds write in kernel 'k'",
        f"  at {copy}:3:12",
        "      a[i + 1] = 7;",
        "  write of 4 bytes at offset 256 of argument 0 'a', which has 256 bytes",
        "  argument 0 'a' is a sub-buffer, at offset 256 of a buffer of 768 bytes",
        "  by work-item (63, 0, 0), which is (31, 0, 0) of group (1, 0, 0)",
        f"weft: out-of-bounds write in kernel 'k' at {copy}:3:12 on argument 0 'a': 1 more time in later launches",
        "weft: checked 2 launches of 1 kernel, and found 1 fault"]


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
    ("a[i / 2] += i + 1;", "data race on global memory", "since the write at /"),
    (f"if (l < 31) shared[l] = 1; {SYNC} a[i] = shared[l];", "read of uninitialised local memory", "offset 124"),
    ("a[l] = i;", "data race between groups", "after the write at /"),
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
    "global int8* v = (global int8*)a; if (i == 0) v->s0++; if (i == 1) v->s71 += 1; if (i == 40) v->hi.even += 1;",
    "volatile global int* p = a + i / 32; if (l == 0) { while (i > 0 && !p[-1]) {} atomic_xchg(p, 1); }",
    "a[i] = work_group_reduce_add(i) + sub_group_broadcast(l, 1);",
    "shared[l] = i; sub_group_barrier(CLK_LOCAL_MEM_FENCE); a[i] = shared[l ^ 1];",
    "event_t e = async_work_group_copy(shared, fixed, 32, 0); wait_group_events(1, &e); a[i] = shared[31 - l];",
])
def test_a_sound_kernel_is_left_in_peace(body):
    finished = weft("check", "--", *program(body, "-cl-std=CL3.0"))
    assert (finished.returncode, finished.stderr) == (0, CLEAN)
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
    assert (finished.returncode, reports(finished)) == (0, [])


def test_strict_adds_races_that_write_one_value():
    assert reports(weft("check", "--strict", "--", *program("a[i / 2] = 1;"))) == ["data race on global memory"]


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


def test_each_of_the_faults_in_one_launch_is_told_apart():
    body = """
      local int t[32]; t[l] = i; barrier(CLK_GLOBAL_MEM_FENCE); int x = t[31 - l];
      x += *(global int*)((ulong)fixed + 4 * (i + 129));
      a[i] = x + a[(i + 32) % 64];"""
    finished = weft("check", "--", *program(body))
    assert set(reports(finished)) == {"data race across a barrier with the wrong fence flag", "out-of-bounds read",
                                      "data race between groups"}
    assert "CLK_LOCAL_MEM_FENCE is missing at" in finished.stderr
    assert "offset 768 of argument 1 'fixed'" in finished.stderr


def test_a_missing_flag_for_global_memory_is_a_warning_unless_strict():
    command = program(f"a[i] = i + 1; {SYNC} shared[l] = a[i ^ 1];")
    finished = weft("check", "--", *command)
    assert (finished.returncode, "CLK_GLOBAL_MEM_FENCE is missing at" in finished.stderr) == (0, True)
    assert finished.stderr.endswith("found no fault; 1 warning\n")
    assert weft("check", "--strict", "--", *command).returncode == 1


def test_an_unset_value_is_followed_to_where_it_matters():
    body = HALF_SET + """
      a[i] = shared[l] + 1;
      a[i] = fixed[shared[l] & 1];
      if (shared[l] > 0) a[i] = 1;
      int own[2] = {0, 0}; own[l & 1] = shared[l]; a[i] = own[i & 1];
      int x = 0; if (shared[l] > 0) x = fixed[0]; a[i] = x;
      local int t[32]; t[l] = shared[l]; barrier(CLK_LOCAL_MEM_FENCE); a[i] = t[31 - l];
      a[i] = work_group_reduce_add(shared[l]);"""
    said = weft("check", "--", *program(body, "-cl-std=CL3.0")).stderr
    assert sorted(re.findall(r"its value (.*) at .*:(\d+):\d+", said), key=lambda use: int(use[1])) == [
        ("reaches a result", "4"), ("decides an address", "5"), ("decides a branch", "6"), ("reaches a result", "7"),
        ("reaches a result", "8"), ("reaches a result", "9"), ("reaches a result", "10")]


HARMLESS = HALF_SET + """
  int x = shared[l] * 3;
  if (x > 5) x = fixed[0];
  int own[2] = {1, 1}; own[l & 1] = x;
  a[i] = (l < 16 ? x : 0) + own[~l & 1] + (x & -(l < 16));
  local float4 t[32];
  t[l].y = i; barrier(CLK_LOCAL_MEM_FENCE);
  t[l].z = t[31 - l].y;
  const float4 doubled = t[l] * 2;
  a[i] += doubled.y + doubled.z;"""


def test_an_unset_value_that_changes_nothing_counts_only_when_strict():
    assert weft("check", "--", *program(HARMLESS)).stderr == CLEAN
    assert set(reports(weft("check", "--strict", "--", *program(HARMLESS)))) == {"read of uninitialised local memory"}


def test_locks_and_flags_order_accesses():
    finished = weft("check", "--", *script("""
run('''kernel void k(global int* a) {
  while (atomic_cmpxchg(a, 0, 1)) {}
  a[1] += get_global_id(0) + 1;
  atomic_xchg(a, 0);
}''', 64, 8, zeros(2))
run('''kernel void k(global int* parts, global int* tickets) {
  local bool isLast;
  parts[get_global_id(0)] = get_global_id(0) + 1;
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (get_local_id(0) == 0) isLast = atomic_inc(tickets) == 7;
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (isLast) parts[64 + get_local_id(0)] = parts[8 * get_local_id(0)];
}''', 64, 8, zeros(72), zeros(1))
run('''kernel void k(global float* sum) {
  float old;
  do old = *sum; while (atomic_cmpxchg((global int*)sum, as_int(old), as_int(old + 1)) != as_int(old));
}''', 64, 8, zeros(1))"""))
    assert finished.stderr == "weft: checked 3 launches of 1 kernel, and found no fault\n"


def test_an_atomic_operation_orders_only_what_came_before_it():
    body = "int ticket = atomic_inc(a); shared[l] = ticket; if (l && shared[l - 1] < 0) a[1] = 1;"
    assert reports(weft("check", "--", *program(body))) == ["data race on local memory"]


def test_pointers_from_memory_and_images_have_bounds():
    said = weft("check", "--", *script("""
data, table = cl.fsvm_empty(context, 10, np.int32), cl.fsvm_empty(context, 1, np.uint64)
table[0] = data.ctypes.data
run("kernel void k(global ulong* t) { ((global int*)t[0])[get_global_id(0)] = 1; }", 11, 1, cl.SVM(table))
image = cl.Image(context, 1, cl.ImageFormat(cl.channel_order.RGBA, cl.channel_type.FLOAT), (4, 3))
run('''kernel void k(read_only image2d_t in, write_only image2d_t out) {
  const sampler_t clamping = CLK_ADDRESS_CLAMP;
  const int x = get_global_id(0);
  float4 sum = read_imagef(in, clamping, (int2)(x, 9)) + read_imagef(in, (int2)(x - 1, 0));
  write_imagef(out, (int2)(0, x), sum);
}''', 4, 1, image, image)""")).stderr
    assert "write of 4 bytes at offset 40 of a shared allocation, which has 40 bytes" in said
    assert "read at (-1, 0) of argument 0 'in', an image of 4x3 pixels" in said
    assert "write at (0, 3) of argument 1 'out'" in said
    assert said.endswith("found 3 faults\n")


@pytest.mark.parametrize("command, reason", [
    (["--", "true"], "launched no kernel on Weft. If it asks only for a GPU, add --as-gpu."),
    (["--kernel", "other*", "--", *program("a[i] = 1;")], "No kernel that ran is named other*."),
])
def test_a_check_of_nothing_fails(command, reason):
    finished = weft("check", *command)
    assert finished.returncode == 1
    assert finished.stderr.startswith("weft: nothing was checked") and reason in finished.stderr


TWO_FAULTS = '#line 7 "a b.cl"\na[i + 1] = 7;\nfixed[i] = 1;'


def test_rules_suppress_findings_and_sarif_has_the_rest(tmp_path):
    (tmp_path / "a b.cl").touch()
    (tmp_path / "rules").write_text("\ufeff# Not ours\rread-only:k:a b.cl:8  # Known\r\nbounds:other\r\n")
    finished = weft("check", "--suppressions", "rules", "--sarif", "out.sarif", "--", *program(TWO_FAULTS))
    assert (finished.returncode, reports(finished)) == (1, ["out-of-bounds write"])
    assert finished.stderr.endswith("found 1 fault; 1 suppressed\n")
    [result] = json.loads((tmp_path / "out.sarif").read_text())["runs"][0]["results"]
    assert result["ruleId"] == "bounds"
    assert result["locations"][0]["physicalLocation"] == {"artifactLocation": {"uri": "a%20b.cl"},
                                                          "region": {"startLine": 7, "startColumn": 10}}
    assert weft("check", "--ignore", "bounds,read-*:k", "--", *program(TWO_FAULTS)).returncode == 0


@pytest.mark.parametrize("rule, complaint", [("scan", "write *:scan"), ("race:k:a.cl:x", "is not KIND")])
def test_a_wrong_rule_is_named(rule, complaint, tmp_path):
    (tmp_path / "rules").write_text(f"bounds\n{rule}\n")
    finished = weft("check", "--suppressions", "rules", "--", "true")
    assert finished.returncode == 2 and "rules:2" in finished.stderr and complaint in finished.stderr


def test_every_place_is_a_line_of_a_file_that_opens(tmp_path):
    (tmp_path / "part.h").write_text("\n\na[i + 2] = 1;\n")
    body = '#include "part.h"\n#line 500 "generated"\na[i + 3] = 1;\n#line 900\na[i + 4] = 1;'
    places = re.findall(r"^  at (.*):(\d+):\d+\n +(.*)$", weft("check", "--", *program(body)).stderr, re.MULTILINE)
    assert len(places) == 3 and str(tmp_path / "part.h") in [path for path, _, _ in places]
    for path, line, text in places:
        assert Path(path).read_text().splitlines()[int(line) - 1] == text


@pytest.mark.parametrize("line", ["OpLine %file 2 7",
                                  "%line = OpExtInst %void %debug DebugLine %source %n2 %n2 %n7 %n9"])
def test_a_spirv_module_gives_its_lines_in_either_form(line, tmp_path):
    (tmp_path / "shift.cpp").write_text("// The next line overruns.\nvalues[i] = values[i + 1];\n")
    module = assemble(f"{line}; %next = OpPtrAccessChain %to_int %place %n1; %y = OpLoad %int %next",
                      capabilities='%debug = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"',
                      notes=f'%file = OpString "{tmp_path}/shift.cpp"',
                      declarations="%source = OpExtInst %void %debug DebugSource %file")
    said = weft("check", "--", *script(f"""
built = cl._cl._create_program_with_il(context, {module!r})
built._build(b"")
cl._cl.Kernel(built, "k")(queue, (1,), (1,), zeros(1)).wait()""")).stderr
    assert "shift.cpp:2:7" in said, said


def test_the_setting_alone_reports_on_standard_error_and_in_its_log(tmp_path):
    finished = weft("run", "--", *program("a[i + 1] = 7;"), env={"WEFT_CHECK": 1, "WEFT_CHECK_LOG": "log"})
    assert (finished.returncode, reports(finished)) == (0, ["out-of-bounds write"])
    assert (tmp_path / "log").read_text().startswith("out-of-bounds write in kernel 'k'")


def test_a_long_or_odd_line_is_shown_in_part():
    said = weft("check", "--", *program(f"/*{'x' * 5000}*/ a[i + 1] = 7; /* \x1b[2J {'y' * 5000}*/")).stderr
    assert re.search(r"^ +\.\.\.x+\*/ a\[i \+ 1\] = 7; /\*  \[2J y+\.\.\.$", said, re.MULTILINE) and len(said) < 1500


def test_a_forked_child_counts_its_own_repeats_of_a_known_fault():
    said = weft("check", "--", *script("""
import os
kernel, values = cl.Program(context, "kernel void k(global int* a) { a[1] = 1; }").build().k, zeros(1)
def launch(times):
    for _ in range(times):
        kernel(queue, (1,), (1,), values).wait()
launch(6)
os.wait() if os.fork() else launch(3)""")).stderr
    assert re.findall(r"(\d+) more times", said) == ["2", "5"]
    assert said.endswith("checked 9 launches of 1 kernel, and found 1 fault\n")


def test_a_check_that_is_told_to_end_stops_the_program_and_reports():
    waiting = script("""
import signal
run("kernel void k(global int* a) { a[1] = 1; }", 1, 1, zeros(1))
print(flush=True)
signal.pause()""")
    with subprocess.Popen([WEFT, "check", "--", *waiting], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.terminate()
        assert process.stderr.read().endswith(b"found 1 fault\n")
        assert process.wait() == 128 + signal.SIGTERM


def test_the_checker_says_so_when_it_stops_short_of_using_up_memory():
    source = "kernel void k(global char* a) { a[get_global_id(0) * 1024] = 1; }"
    sparse = script(f"run({source!r}, 16385, 1, zeros(4 << 20))")
    finished = weft("check", "--", *sparse, env={"WEFT_THREADS": 2, "OPENBLAS_NUM_THREADS": 1},
                    preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30)))
    assert set(reports(finished)) == {"warning: too much global memory to watch all of it for races",
                                      "out-of-bounds write"}
    assert "limit of 256 MiB" in finished.stderr
