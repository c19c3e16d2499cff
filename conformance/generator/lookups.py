"""Loops and loads that read the table in the ways that applications read theirs."""
from typing import Any

import numpy as np

from .datatypes import UINT, Array
from .expressions import Expression
from .machine import Machine

ELEMENTS = {"uchar": np.uint8, "char": np.int8, "ushort": np.uint16, "short": np.int16, "uint": np.uint32}


def view(machine: Machine, element: str) -> Array:
    values: Array = machine.buffer("table").view(ELEMENTS[element]).astype(np.int64)
    return values


def of_two_words(statements: str, meaning: Any) -> Expression:
    """`statements` make `total` of `a` and `b`."""
    escaped = statements.replace("{", "{{").replace("}", "}}")
    return Expression(f"({{{{ uint a = {{0}}, b = {{1}}, total = 0; {escaped} total; }}}})",
                      lambda machine, a, b: meaning(machine, a.astype(np.int64), b.astype(np.int64)),
                      UINT, (UINT, UINT))


def small_table(element: str, start: int, entries: int) -> Expression:
    return of_two_words(f"total = b + ((global const {element}*)table)[{start} + a % {entries}];",
                        lambda machine, a, b: b + view(machine, element)[start + a % entries])


def grid(index: str, width: int, meaning: Any) -> Expression:
    """Takes an index apart into a row and a column of `width`, in rows that are twelve words long."""
    def evaluate(machine: Machine, a: Array, b: Array) -> Any:
        at = meaning(a)
        row = np.sign(at) * (np.abs(at) // width)
        return b + view(machine, "uint")[480 + row * 12 + at - row * width]
    return of_two_words(f"{index}; total = b + ((global const uint (*)[12])(table + 480))[at / {width}][at % {width}];",
                        evaluate)


def narrow_sum(left: str, right: str, length: int, term: str, meaning: Any, is_private: bool) -> Expression:
    """Of two runs that start anywhere. The first may be copied to a private array."""
    def evaluate(machine: Machine, a: Array, b: Array) -> Any:
        return sum(meaning(view(machine, left)[a % 64 + i], view(machine, right)[b % 64 + i]) for i in range(length))
    own = f"{left} own[200]; for (int i = 0; i < 200; ++i) own[i] = first[i % 64];" if is_private else ""
    return of_two_words(f"""global const {left}* first = (global const {left}*)table + a % 64;
global const {right}* second = (global const {right}*)table + b % 64; {own}
for (int i = 0; i < {length}; ++i) {{ {left} p = {"own" if is_private else "first"}[i]; {right} q = second[i];
total += {term}; }}""", evaluate)


def tree_walk(machine: Machine, a: Array, b: Array) -> Array:
    table, total = view(machine, "uint"), np.zeros_like(a)

    def visit(node: int, is_here: Array) -> None:
        nonlocal total
        total = np.where(is_here, (total * 3 + table[2 * node + 1]) % 2**32, total)
        if node < 15:
            goes_down = is_here & ((table[2 * node] ^ a % 8 ^ b >> 31) & 3 != 0)
            visit(2 * node + 2, goes_down)
            visit(2 * node + 1, goes_down)
    visit(0, np.ones(a.shape, bool))
    return total


def search_tree(machine: Machine, a: Array, b: Array) -> Any:
    nodes, at, total = view(machine, "uint")[:64].reshape(16, 4), a % 16, np.zeros_like(a)
    goes_on = np.ones(a.shape, bool)
    for _ in range(6):
        goes_on &= (nodes[at, 0] ^ b) & 7 != 0
        total = np.where(goes_on, (total * 5 + nodes[at, 1]) % 2**32, total)
        at = np.where(goes_on, np.where(nodes[at, 1] < a, nodes[at, 2], nodes[at, 3]) % 16, at)
    return total + nodes[at, 1]


def chosen_fields(machine: Machine, a: Array, b: Array) -> Any:
    records = view(machine, "uint")[:64].reshape(8, 8)[a % 8].T
    return np.where((records[4] ^ b) & 1, (records[6] >> 5 | records[7] << 27) + records[5],
                    np.where(b >> 9 & 1, records[1], records[0]) - records[2])


def recurrence(machine: Machine, a: Array, b: Array) -> Array:
    table, length = view(machine, "uint"), b % 11
    row = [a + j for j in range(12)]
    for turn in range(5):
        for j in range(1, 11):
            row[j] = np.where(j <= length, (row[j] + row[j - 1] * 3 + table[a % 40 + 2 * j] + turn) % 2**32, row[j])
    last: Array = np.take_along_axis(np.array(row), length[None], 0)[0]
    return last


def long_rereads(machine: Machine, a: Array, b: Array) -> Any:
    text = view(machine, "uchar")
    return sum(np.where(j < (b + 60 * turn) % 150, text[a % 100 + j] * (turn + j), 0)
               for turn in range(4) for j in range(150))


TERMS = (("p * q", np.multiply), ("(p - q) * (p - q)", lambda p, q: (p - q)**2),
         ("abs(p - q)", lambda p, q: np.abs(p - q)))

TABLES = [small_table(element, start, entries) for element in ("uchar", "short", "uint")
          for start, entries in ((0, 2), (3, 16), (5, 33), (0, 64))]
TABLES += [grid(index, width, meaning) for width in (11, 12) for index, meaning in (
    ("uint at = a % 256", lambda a: a % 256), ("int at = (char)a", lambda a: (a + 128) % 256 - 128))]
SUMS = [narrow_sum(left, right, length, term, meaning, length == 64)
        for left, right in (("uchar", "uchar"), ("uchar", "uchar"), ("char", "uchar"), ("char", "char"),
                            ("short", "short"), ("ushort", "short"))
        for length in (4, 8, 19, 64) for term, meaning in TERMS
        if "short" not in left or length < 64]
NESTS = [
    of_two_words("""typedef struct { uint key, cut, left, right; } Node;
global const Node *nodes = (global const Node*)table, *at = nodes + a % 16;
for (uint left = 6; left > 0 && (at->key ^ b) & 7; --left) {
total = total * 5 + at->cut; at = nodes + (at->cut < a ? at->left : at->right) % 16; }
total += at->cut;""", search_tree),
    of_two_words("""typedef struct { uint pair[2], first, second, flags, bias; ulong wide; } Record;
global const Record* at = (global const Record*)table + a % 8;
total = (at->flags ^ b) & 1 ? (uint)(at->wide >> 5) + at->bias : at->pair[b >> 9 & 1] - at->first;""", chosen_fields),
    of_two_words("""int stack[8], depth = 1; stack[0] = 0;
while (depth > 0) { int node = stack[--depth]; total = total * 3 + table[2 * node + 1];
if (node < 15 && (table[2 * node] ^ a % 8 ^ b >> 31) & 3) {
stack[depth++] = 2 * node + 1; stack[depth++] = 2 * node + 2; } }""", tree_walk),
    of_two_words("""uint row[12]; int length = b % 11; for (int j = 0; j < 12; ++j) row[j] = a + j;
for (int turn = 0; turn < 5; ++turn) for (int j = 1; j <= length; ++j)
row[j] += row[j - 1] * 3 + table[a % 40 + 2 * j] + turn; total = row[length];""", recurrence),
    of_two_words("""global const uchar* text = (global const uchar*)table + a % 100;
for (uint turn = 0; turn < 4; ++turn) for (uint j = 0; j < (b + 60ul * turn) % 150; ++j)
total += text[j] * (turn + j);""", long_rereads),
]
