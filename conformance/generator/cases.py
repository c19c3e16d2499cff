"""A kernel with its launch. It declares only what its body uses, since much depends on a kernel's doing without."""
import functools
import re
from dataclasses import dataclass

import numpy as np

from .datatypes import ENABLE_HALF, ITEM_CODE, Array, Type
from .launch import (CHOSEN, LARGEST_GROUP, LINK_WORDS, LONGEST_STRIP, PARAMETERS, PLANES, SUMS, UNORDERED, Launch,
                     is_written, read_only)
from .machine import PRIVATE_ELEMENTS, SPARSE_STRIDES, Library, Machine
from .statements import Body, code_of, run

LINEAR_ID = " + ".join(f"(get_global_id({axis}) - get_global_offset({axis}))"
                       + "".join(f" * get_global_size({lower})" for lower in range(axis)) for axis in range(3))
SUM_NAMES = [f"a{index}" for index in range(SUMS)]
FACTOR_NAMES = [f"f{index}" for index in range(SUMS)]


@functools.cache
def variables(data: Type) -> dict[str, str]:
    """In the order of their declaration."""
    def local(name: str, kind: Type, is_argument: bool = False) -> str:
        alignment = " __attribute__((aligned(16)))" * (name == "shared")
        fill = f"{name}[place] = ({kind})(({kind.scalar})place); SYNC;"
        return fill if is_argument else f"local {kind} {name}[{LARGEST_GROUP}]{alignment}; {fill}"
    integers = {
        "me": LINEAR_ID, "items": "get_global_size(0) * get_global_size(1) * get_global_size(2)",
        "place": "(get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0)",
        "peers": "get_local_size(0) * get_local_size(1) * get_local_size(2)",
        "group": "(get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) + get_group_id(0)",
        **dict.fromkeys(("v0", "v1", "v2", "u0", "u1"), "0"),
    }
    ids = {"x": "get_global_id(0)", "y": "get_global_id(1)", "lx": "get_local_id(0)", "ly": "get_local_id(1)"}
    enqueued = " * ".join(f"get_enqueued_local_size({axis})" for axis in range(3))
    return {
        **{name: f"uint {name} = {value};" for name, value in integers.items()},
        **{name: f"int {name} = {value};" for name, value in ids.items()},
        **{name: f"{data} {name} = 0;" for name in ("t0", "t1", *SUM_NAMES, *FACTOR_NAMES)},
        "volatile_v": "volatile uint volatile_v = 0;",
        "volatile_t": f"volatile {data} volatile_t = 0;",
        "volatile_own": f"volatile uint volatile_own[{PRIVATE_ELEMENTS}] = {{0}};",
        "e0": f"{data.scalar} e0 = 0;",
        "own": f"uint own[{PRIVATE_ELEMENTS}] = {{0}};",
        **{name: f"uint {name}[{PRIVATE_ELEMENTS * stride}]; "
                 f"for (int i = 0; i < {PRIVATE_ELEMENTS}; ++i) {name}[i * {stride}] = 0;"
           for name, stride in SPARSE_STRIDES.items()},
        "window": f"{data} window[{PRIVATE_ELEMENTS}] = {{0}};",
        "mine": "Item mine[2] = {0};",
        "slice": f"global uint* slice = board + group * {enqueued};",
        "shared": local("shared", Type("uint")), "scratch": local("scratch", Type("uint"), True),
        "ring": f"local uint ring[{LARGEST_GROUP + 1}]; ring[place] = place; if (!place) ring[peers] = 0; SYNC;",
        "warp": f"volatile local uint warp[{LARGEST_GROUP}];",
        "tally": "volatile local uint tally; if (!place) tally = 0; SYNC;",
        "pocket": f"local uint pocket[{2 * LARGEST_GROUP}]; pocket[place * 2] = pocket[place * 2 + 1] = 0;",
        "crates": f"local Item crates[{LARGEST_GROUP}]; crates[place] = (Item){{0}}; SYNC;",
        "tile": local("tile", data),
        "strip": f"local {data.scalar} strip[{LARGEST_GROUP * LONGEST_STRIP}]; "
                 "for (int i = 0; i < row; ++i) strip[place * row + i] = 0;",
    }


@functools.cache
def definition(name: str) -> str:
    """Of a name at program scope, or empty if it needs none."""
    family, _, kind = name.partition("_")
    if family == "contracted":
        return f'{kind} {name}({kind} a, {kind} b, {kind} c) {{ _Pragma("OPENCL FP_CONTRACT ON") return a * b + c; }}'
    if family == "rounded":
        return (f'{kind} {name}({kind} a, {kind} b) {{ _Pragma("clang fp reassociate(on)") '
                f"volatile {kind} x = a, y = b, sum = x + y, rest = sum - x; return rest; }}")
    if family == "bits":
        word = {"half": "as_ushort(a)", "float": "as_uint(a)", "double": "as_ulong(a)"}.get(kind, "a")
        return f"uint {name}({kind} a) {{ ulong w = {word}; return a != a ? 1 : w ^ w >> 32; }}"
    if family == "weights":
        values = (value.hex().replace("inf", "INFINITY") if isinstance(value, float)
                  else f"{value}" + "ul" * (kind == "ulong") for value in read_only("filter", kind).tolist())
        return f"constant {kind} {name}[] = {{{', '.join(values)}}};"
    return {"Item": ITEM_CODE,
            "Record": f"typedef struct {{ uint words[{PLANES}]; }} Record;",
            "Link": f"typedef struct {{ uint words[{LINK_WORDS}]; }} Link;",
            "digest": "uint digest(Item a) { return a.tag + a.key * 3 + a.parts[2] + a.total; }",
            "advanced": "Item advanced(Item a, uint n) { a.key += n; a.parts[n % 3] = a.tag; return a; }",
            "WARP_SYNC": "#ifndef WARP_SYNC\n#define WARP_SYNC\n#endif",
            "SYNC": "#define SYNC barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)",
            "FENCE": "#define FENCE mem_fence(CLK_GLOBAL_MEM_FENCE)"}.get(name, "")


def words(code: str) -> set[str]:
    return set(re.findall(r"(?<![.\w])[A-Za-z]\w*", code))


@dataclass(frozen=True)
class Case:
    body: Body
    launch: Launch

    @functools.cached_property
    def code(self) -> str:
        lines = [code_of(self.body)]
        used = words(lines[0])
        for name, declaration in reversed(variables(self.launch.data).items()):
            if name in used:
                lines.insert(0, declaration)
                used |= words(declaration)
        return "\n".join(lines)

    @functools.cached_property
    def parameters(self) -> list[str]:
        used = words(self.code)
        return [name for name in PARAMETERS if name in used]

    def kernel(self, name: str) -> str:
        element = self.launch.data.element
        parameters = ", ".join(f"{PARAMETERS[name].format(E=element)} {name}" for name in self.parameters)
        return f"kernel void {name}({parameters}) {{\n{self.code}\n}}\n"

    def __str__(self) -> str:
        return f"// {self.launch.describe(self.parameters)}\n{program([self])}"

    def expected(self, library: Library) -> dict[str, Array]:
        """Of the buffers whose contents the language settles."""
        machine = Machine(self.launch, library)
        with np.errstate(all="ignore"):
            run(self.body, machine)
        return {name: machine.buffer(name) for name in self.parameters
                if is_written(name) and name not in (UNORDERED, CHOSEN)}


def program(cases: list[Case]) -> str:
    """The kernels are k0, k1 and so on."""
    kernels = "".join(case.kernel(f"k{index}") for index, case in enumerate(cases))
    used = words(kernels)
    used |= words(" ".join(map(definition, used))) & {"Item"}
    definitions = filter(None, map(definition, sorted(used)))
    return "\n".join((ENABLE_HALF, "#pragma OPENCL FP_CONTRACT OFF", *definitions, kernels))
