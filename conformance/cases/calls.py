"""Functions that stay calls, and recursion."""
import numpy as np

from .isolation import case
from .kit import CODE, Array, build, configure, expect_code, numbers, run, same, u32

# Five layers of twelve calls each would be a quarter of a million copies of the last function.
LAYERS = "uint f0(uint x, uint path) { return (x ^ x >> 7) * 5 + path + GID; }" + "".join(
    f"uint f{layer + 1}(uint x, uint path) {{ switch (path % 12) {{"
    + "".join(f"case {way}: return f{layer}(x + {way * way}, path / 12) * {2 * way + 1};" for way in range(12))
    + "} return 0; }" for layer in range(5)) + "kernel void k(global uint *v) { v[GID] = f5(7, v[GID]); }"

RECORDS = """typedef struct { uchar tag; uint words[6]; ulong total; } Record;
void stir(Record *to, const Record *from, uint at) {
  if (!from) return;
  for (uint i = 0; i <= at; ++i) to->words[i] += from->words[at - i] * 3;
  to->total += (ulong)to->words[at] << 20;
  to->tag ^= at;
}
uint digest(Record record) { record.words[record.tag % 6] += record.total >> 24; return record.words[2] + record.tag; }
kernel void k(global uint *v) {
  local uint shared[16];
  Record a = {1, {v[GID], 2, 3, 4, 5, 6}, 0}, b = {0, {9, 8, v[GID], 6, 5, 4}, 1};
  stir(&a, &b, v[GID] % 6);
  shared[LID] = digest(a);
  SYNC;
  stir(v[GID] & 8 ? &a : &b, v[GID] & 16 ? &a : 0, shared[15 - LID] % 6);
  v[GID] = digest(a) + digest(b) * 7 + a.words[2];
}"""


def stirred(v: Array) -> list[int]:
    def stir(to: list[int], source: list[int], at: int) -> None:
        for i in range(at + 1):
            to[i] = (to[i] + source[at - i] * 3) % 2**32
        to[7] += to[at] << 20
        to[6] ^= at

    def digest(record: list[int]) -> int:
        return (record[2] + (record[7] >> 24 if record[6] % 6 == 2 else 0) + record[6]) % 2**32
    pairs = [([x, 2, 3, 4, 5, 6, 1, 0], [9, 8, x, 6, 5, 4, 0, 1]) for x in v.tolist()]
    for x, (a, b) in zip(v, pairs):
        stir(a, b, x % 6)
    shared = [digest(a) for a, _ in pairs]
    for item, (x, (a, b)) in enumerate(zip(v, pairs)):
        if x & 16:
            stir(a if x & 8 else b, a, shared[item ^ 15] % 6)
    return [(digest(a) + digest(b) * 7 + a[2]) % 2**32 for a, b in pairs]


@case
def layers_of_calls_are_not_multiplied_out() -> None:
    paths = numbers(64, below=12**5)
    ways = [paths // u32(12**layer) % u32(12) for layer in range(5)]
    x = u32(7) + sum(way * way for way in ways)
    want = (x ^ x >> 7) * u32(5) + np.arange(64, dtype=u32)
    same(run(LAYERS, 64, 16, paths), want * np.prod([2 * way + 1 for way in ways], axis=0, dtype=u32))


@case
def private_records_pass_through_calls_and_barriers() -> None:
    configure(specialize="eager", schedule="inline=0 region.bundle=4x2x1")
    v = numbers(64, below=1 << 20)
    same(run(RECORDS, 64, 16, v), stirred(v))


@case
def recursion_that_is_a_loop_runs() -> None:
    v = numbers(64, below=5000) + u32(1)
    same(run("""uint triangle(uint n) { return n == 0 ? 0 : n + triangle(n - 1); }
    uint ping(uint n, uint steps);
    uint pong(uint n, uint steps) { if (n == 0) return steps; return ping(n - 1, steps + 2); }
    uint ping(uint n, uint steps) { if (n == 0) return steps; return pong(n - 1, steps + 1); }
    kernel void k(global uint *v) { v[GID] = triangle(v[GID]) + ping(v[GID], 0); }""", 64, 16, v),
         v * (v + 1) // 2 + v + v // 2)


@case
def other_recursion_is_refused() -> None:
    expect_code(lambda: build("""uint twice(uint n) { return n < 2 ? n : twice(n - 1) + twice(n - 2); }
    kernel void k(global uint *v) { v[0] = twice(v[0]); }"""), CODE.BUILD_PROGRAM_FAILURE)
