"""What `weft check` says of each of many small kernels, in each form that a checked kernel can have."""
import re
from collections import defaultdict

import pytest

from bench.tests.command import weft
from cli.tests.client import script

PRELUDE = """
#define SYNC barrier(CLK_LOCAL_MEM_FENCE);
#define MEET sub_group_barrier(CLK_LOCAL_MEM_FENCE);
#define HALF_SET if (l < 16) s[l] = 1; SYNC
typedef struct { char tag; int value; } Padded;
typedef struct { global int* data; int size; } View;
global int everyones;
__attribute__((noinline)) int reversed(local int* s, int l) { s[l] = l; SYNC return s[31 - l]; }
__attribute__((noinline)) void set(int* p, int index) { p[index] = index; }
__attribute__((noinline)) void setInView(View* v, int index) { v[index & 1].data[index] = 1; }
__attribute__((noinline)) void wait() { SYNC }
"""

OVERREAD = "out-of-bounds read"
OVERWRITE = "out-of-bounds write"
DIVERGENCE = "divergent barrier"
LOCAL_RACE = "data race on local memory"
GLOBAL_RACE = "data race on global memory"
GROUP_RACE = "data race between groups"
WRONG_FENCE = "data race across a barrier with the wrong fence flag"
UNSET = "read of uninitialised local memory"

# Two groups of 32 run each body. `a` and `zeros` have 64 elements, and `s` has 32.
SOUND = [
    "a[i] = reversed(s, l);",
    "if (i < 21) vstore3(vload3(i, zeros) + 1, i, a);",
    "local Padded t[32]; t[l].tag = 1; t[l].value = l; SYNC if (i < 32) ((global Padded*)a)[i] = t[31 - l];",
    "a[i] = 1; barrier(CLK_GLOBAL_MEM_FENCE); s[l] = a[i ^ 1];",
    "HALF_SET ulong both = as_ulong((int2)(l, s[l])); a[i] = (int)both + (both >> 8 & 255);",
    "HALF_SET a[i] = (as_long((int2)(s[l], l)) >> 32) + (as_long((int2)(l, s[l])) | 0xffffffff00000000) / 3;",
    "HALF_SET a[i] = (as_ulong(as_double((int2)(l, s[l]))) >> l % 4 * 8) & 255;",
    "s[l] = l; s[l] += s[l]; a[i] += s[l]; a[i] *= 2;",
    "for (int k = 0; k < zeros[0] + 3; ++k) { s[l] = k; SYNC a[i] += s[31 - l]; SYNC }",
    "int own[300]; for (int k = 0; k < 300; ++k) own[k] = k + i; SYNC a[own[zeros[i]] == i ? i : 64] = 1;",
    "local ulong end; if (l == 0) end = (ulong)(a + 64); SYNC ((global int*)end)[-1 - i] = i;",
    "local atomic_int n; if (l == 0) atomic_init(&n, 0); SYNC atomic_fetch_add(&n, 1); SYNC a[i] = atomic_load(&n);",
    "HALF_SET a[i] = select(0, s[l], l < 16) + ((l >= 16) | (s[l] > 0)) + ((l < 16) * 3 & (s[l] > 0));",
    "if (l % 2 == 0) { MEET MEET s[l] = 1; } MEET if (l % 2 == 1) a[i] = s[l ^ 1];",
    "if (l % 2 == 0) { MEET s[l] = 1; } MEET if (l % 2 == 1) a[i] = s[l ^ 1];",
]
FAULTY = [
    ("set(a, i + 1);", OVERWRITE),
    ("int own[4]; set(l & 1 ? own : (int*)a, l & 1 ? 4 : i); a[i] = own[0];", OVERWRITE),
    ("View v[2] = {{a, 1}, {a, 2}}; setInView(v, i + 1);", OVERWRITE),
    ("global int* p = l > 40 ? a : 0; if (i == 3) p[i] = 1;", OVERWRITE),
    ("local int t[31]; t[l] = i;", OVERWRITE),
    ("if (i == 1) a[1] = ((global int4*)(a + 60))[i].x;", OVERREAD),
    ("event_t e = async_work_group_copy(s, zeros + 40, 32, 0); wait_group_events(1, &e); a[i] = s[l];", OVERREAD),
    ("if (l < 3) wait(); else wait();", DIVERGENCE),
    ("for (int k = 0; k <= l % 2; ++k) SYNC", DIVERGENCE),
    ("for (int k = 0; k < 3; ++k) { s[l] = k + l; SYNC a[i] += s[31 - l]; }", LOCAL_RACE),
    ("s[l] = 1; SYNC a[i] = s[0]; if (l == 31) s[0] = 5;", LOCAL_RACE),
    ("s[l] = 1; SYNC a[i] = s[0]; if (l == 0) s[0] = 5;", LOCAL_RACE),
    ("if (l == 0) s[0] = 0; atomic_inc(s); SYNC a[i] = s[0];", LOCAL_RACE),
    ("s[l] = 0; SYNC s[l] = i + 1; MEET a[i] = s[(l + 8) % 32];", LOCAL_RACE),
    ("s[l] = 0; SYNC if (l % 2 == 1) MEET s[l / 2] = i + 1;", LOCAL_RACE),
    ("local int4 t[8]; ((local int*)t)[l] = i; SYNC if (l == 1) ((local int*)t)[3] = -1; a[i] = length(as_float4(*t));",
     LOCAL_RACE),
    ("if (i == 0) a[1] = a[0]; if (i == 5) a[0] = 1;", GLOBAL_RACE),
    ("if (i == 0) a[3] = 1; if (i == 5) *(global int4*)a = 2;", GLOBAL_RACE),
    ("if (l == 0) everyones = i + 1;", GROUP_RACE),
    ("if (l == 0) a[i] = a[32 - i] + 1;", GROUP_RACE),
    ("s[l] = i; barrier(CLK_GLOBAL_MEM_FENCE); a[i] = s[31 - l];", WRONG_FENCE),
    ("HALF_SET a[i] = (l >= 17) | (s[l] > 0);", UNSET),
    ("HALF_SET local int t[32]; t[l] = s[l]; SYNC a[i] = t[31 - l];", UNSET),
    ("HALF_SET a[i] = as_ulong((int2)(l, s[l])) >> 8;", UNSET),
    ("HALF_SET a[i] = (as_long((int2)(l, s[l])) >> 40) >> 24;", UNSET),
    ("HALF_SET a[i] = as_double2((int4)(l, s[l], l, l)).x;", UNSET),
    ("atomic_inc(s); SYNC a[i] = s[0];", UNSET),
]


def findings(stderr):
    found = defaultdict(set)
    for kind, kernel in re.findall(r"^weft: (.*) in kernel '(.*)'$", stderr, re.MULTILINE):
        found[kernel].add(kind)
    return found


@pytest.mark.parametrize("specialize, executor", [("off", "loop"), ("eager", "loop"), ("eager", "fiber")])
def test_each_kernel_has_its_fault_and_no_other(specialize, executor):
    cases = [(body, set()) for body in SOUND] + [(body, {kind}) for body, kind in FAULTY]
    source = PRELUDE + "".join(
        f"kernel void k{number}(global int* a, global const int* zeros, local int* s) {{\n"
        f"  int i = get_global_id(0), l = get_local_id(0);\n  {body}\n}}\n" for number, (body, _) in enumerate(cases))
    command = script(f"""
for kernel in cl.Program(context, {source!r}).build("-cl-std=CL3.0").all_kernels():
    kernel(queue, (64,), (32,), zeros(64), zeros(64), cl.LocalMemory(128)).wait()""")
    finished = weft("check", "--", *command, env={"WEFT_SPECIALIZE": specialize, "WEFT_EXECUTOR": executor})
    assert f"checked {len(cases)} launches" in finished.stderr, finished.stderr
    found = findings(finished.stderr)
    assert [(body, found[f"k{number}"]) for number, (body, _) in enumerate(cases)] == cases


def test_blocks_have_the_bounds_of_what_they_capture():
    said = weft("check", "--", *script("""
import ctypes
ON_DEVICE = (ctypes.c_uint64 * 3)(0x1093, 0b1101, 0)  # Out of order, and the default.
ctypes.CDLL("libOpenCL.so.1").clCreateCommandQueueWithProperties(
    ctypes.c_void_p(context.int_ptr), ctypes.c_void_p(context.devices[0].int_ptr), ON_DEVICE, None)
built = cl.Program(context, '''kernel void parent(global int* a) {
  a[5] = 1;
  enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(65), ^{ a[get_global_id(0)] = 2; });
}''').build("-cl-std=CL3.0")
values = zeros(64)
built.parent(queue, (1,), (1,), values).wait()""")).stderr
    assert list(findings(said).values()) == [{OVERWRITE}]
    assert "offset 256 of argument 0 'a'" in said and "is of kernel 'parent'" in said


def test_packets_are_checked_on_their_way_to_and_from_a_pipe():
    said = weft("check", "--", *script("""
built = cl.Program(context, '''
kernel void fill(write_only pipe int p) { int i = get_global_id(0); write_pipe(p, &i); }
kernel void drain(read_only pipe int p, global int* a) { read_pipe(p, a + get_global_id(0)); }
kernel void leak(write_only pipe int p) { local int t[32]; write_pipe(p, t + get_local_id(0)); }
''').build("-cl-std=CL3.0")
pipe, values = cl.Pipe(context, cl.mem_flags.READ_WRITE, 4, 64, ()), zeros(63)
built.fill(queue, (64,), (32,), pipe)
built.drain(queue, (64,), (32,), pipe, values)
built.leak(queue, (64,), (32,), pipe).wait()""")).stderr
    assert findings(said) == {"drain": {OVERWRITE}, "leak": {UNSET}}
