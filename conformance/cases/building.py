"""Build options, binaries, the cache and sources of unusual size."""
import contextlib
import functools
import os
from pathlib import Path

import numpy as np
import pyopencl as cl

from .isolation import case, long_case
from .kit import (CODE, NO_ROOM, PRELUDE, STEP, binary_of, bind, build, built, check_step, configure, context, device,
                  expect_code, from_binary, in_children, logged, move_home, numbers, require, run, same)


@case
def include_folder_with_space() -> None:
    folder = Path("my -g headers").absolute()
    folder.mkdir()
    (folder / "step.h").write_text(STEP)
    check_step(build('#include "step.h"', f'-I "{folder}" -cl-mad-enable'))


@case
def options_keep_apostrophes_and_backslashes() -> None:
    """Beyond the spec: only double quotes are special."""
    Path("Ann's").mkdir()
    Path("Ann's/text.h").write_text("constant char text[] = TEXT;")
    program = build('#include <text.h>\nkernel void k(global uint *v) { v[GID] = GID < 4 ? text[GID] : DIGIT + TAB; }',
                    r"""-I Ann's -DDIGIT='7' -DTAB='\t' -D TEXT="\"a b\n\"" """)
    same(run(program, 5, None, numbers(5)), [*b"a b\n", ord("7") + ord("\t")])


@case
def headers_in_the_working_folder() -> None:
    """Beyond the spec: they need no option, and the cache sees them come and go, and the folder change."""
    def check(name: str, value: int) -> None:
        program = build(f"#include {name}\nkernel void k(global uint *v) {{ v[GID] = VALUE; }}", f"-I {top}/given")
        same(run(program, 1, None, numbers(1)), value)

    def define(path: str, value: int) -> None:
        (top / path).parent.mkdir(parents=True, exist_ok=True)
        (top / path).write_text(f"#define VALUE {value}\n")
    top = Path.cwd()
    Path("opencl-c-base.h").write_text("#error this is not the driver's")
    for name in "value.h", "deep/value.h":
        define(f"given/{name}", 1)
        check(f'"{name}"', 1)
        define(name, 2)
        check(f'"{name}"', 2)
        check(f"<{name}>", 1)
        define(f"other/{name}", 3)
        with contextlib.chdir("other"):
            check(f'"{name}"', 3)
        Path(name).unlink()
        check(f'"{name}"', 1)
    define("only.h", 4)
    check("<only.h>", 4)
    Path("gone").mkdir()
    with contextlib.chdir("gone"):
        (top / "gone").rmdir()
        check('"value.h"', 1)
        expect_code(lambda: check("<only.h>", 4), CODE.BUILD_PROGRAM_FAILURE)


@case
def first_build_in_a_removed_folder() -> None:
    Path("gone").mkdir()
    with contextlib.chdir("gone"):
        Path.cwd().rmdir()
        same(run(build("kernel void k(global uint *v) { v[GID] = 7; }"), 1, None, numbers(1)), 7)


@case
def header_in_a_working_folder_that_was_once_given_too() -> None:
    """Beyond the spec: the cache must not take the two folders for one for ever."""
    source = "kernel void k(global uint *v) {\n#if __has_include(<late.h>)\nv[0] = 1;\n#else\nv[0] = 0;\n#endif\n}"
    given, other = Path("given").absolute(), Path("other").absolute()
    given.mkdir()
    other.mkdir()
    (other / "late.h").touch()
    for value, folder in enumerate((given, other)):
        with contextlib.chdir(folder):
            same(run(build(source, f"-I {given}"), 1, None, numbers(1)), value)


@case
def unknown_build_options() -> None:
    """Bad input: an invented option, and the first half of a real one."""
    for option in "-cl-make-it-quick", "-cl-finite-math":
        expect_code(functools.partial(build, STEP, option), CODE.INVALID_BUILD_OPTIONS)
    check_step()


@case
def build_fails_twice_then_succeeds() -> None:
    """Bad input: the source is wrong until a macro is defined."""
    program = cl.Program(context(), PRELUDE + STEP.replace("3", "FACTOR"))
    for _ in range(2):
        expect_code(lambda: built(program), CODE.BUILD_PROGRAM_FAILURE)
        require("FACTOR" in program.get_build_info(device(), cl.program_build_info.LOG), "the log omits the mistake")
        expect_code(lambda: bind(program), CODE.INVALID_PROGRAM_EXECUTABLE)
    check_step(built(program, "-D FACTOR=3"))


@case
def call_to_undefined_function() -> None:
    """Bad input: the build must fail, not the launch."""
    expect_code(lambda: build("uint absent(uint); kernel void k(global uint *v) { v[GID] = absent(v[GID]); }"),
                CODE.BUILD_PROGRAM_FAILURE)


@case
def cache_sees_changed_header() -> None:
    def check(value: int) -> None:
        Path("value.h").write_text(f"#define VALUE {value}\n")
        program = build('#include "value.h"\nkernel void k(global uint *v) { v[GID] = VALUE; }', f"-I {Path.cwd()}")
        same(run(program, 8, None, numbers(8)), value)
    in_children(lambda: check(11))
    check(22)
    check(33)


@case
def cache_sees_changed_options() -> None:
    program = cl.Program(context(), PRELUDE + "kernel void k(global uint *v) { v[GID] = VALUE; }")
    for value in 1, 2, 1, 12, 21:
        same(run(built(program, f"-D VALUE={value}"), 8, None, numbers(8)), value)


@long_case
def cache_shared_by_processes() -> None:
    def work() -> None:
        for i in range(6):
            same(run(f"kernel void k(global uint *v) {{ v[GID] = {i}; }}", 8, None, numbers(8)), i)
    in_children(*[work] * 4, seconds=150)


@case
def cache_files_cut_short() -> None:
    """Beyond the spec: a full disk or a power cut leaves half-written files."""
    move_home(home := Path("home"))
    home.mkdir()
    in_children(check_step)
    for file in home.rglob("*"):
        if file.is_file():
            os.truncate(file, file.stat().st_size // 2)
    check_step()


@case
def home_cannot_be_written() -> None:
    """Beyond the spec: the driver works without a cache. HOME is a plain file, which stops root too."""
    move_home(home := Path("home"))
    home.touch()
    check_step()


@case
def binary_truncated() -> None:
    """Bad input: each is refused, or still computes the right result."""
    binary = binary_of(STEP)
    for size in len(binary) - 1, len(binary) // 2, 100, 16, 1:
        expect_code(lambda: check_step(from_binary(binary[:size])), 0, CODE.INVALID_BINARY, CODE.BUILD_PROGRAM_FAILURE)
    check_step(from_binary(binary))


@long_case
def source_very_long() -> None:
    v = want = numbers(32)
    constants = numbers(5000, below=1 << 31)
    body = "".join(f"x = (x ^ x >> {i % 13 + 1}) + {c}u;\n" for i, c in enumerate(constants))
    for i, c in enumerate(constants):
        want = (want ^ want >> (i % 13 + 1)) + c
    same(run(f"kernel void k(global uint *v) {{ uint x = v[GID]; {body} v[GID] = x; }}", 32, 16, v), want)


@case
def source_deeply_nested() -> None:
    v = numbers(128, below=70)
    body = "".join(f"if (x > {i}) {{ v[GID] += {i};\n" for i in range(60)) + "v[GID] ^= 1; }" * 60
    depth = np.minimum(v, 60)
    same(run(f"kernel void k(global uint *v) {{ uint x = v[GID]; {body} }}", 128, 32, v),
         (v + np.append(0, np.arange(60).cumsum())[depth]) ^ depth % 2)


@case
def source_nested_beyond_reason() -> None:
    """Bad input: 20,000 levels of brackets. The right result, or an error."""
    expect_code(lambda: check_step(STEP.replace("3", "(" * 20_000 + "3" + ")" * 20_000)), 0, *NO_ROOM)


@case
def sources_that_defeat_the_compiler() -> None:
    """Bad input: each gives an error that names the cause, at the build or at the launch, and the context goes on."""
    configure(log="errors")
    doubling = "".join(f"uint f{i + 1}(uint a) {{ return f{i}(f{i}(a)); }}" for i in range(40))
    for declarations, value, cause in (
            ("uint g(uint); uint f(uint a) { return g(a); } uint g(uint a) { return f(a); }", "f(n)", "recursion"),
            ('__asm__("nop");', "3", "inline assembly"),
            ('uint f(float) __asm__("llvm.nonsense");', "f(1)", "undefined function"),
            ('uint f(float) __asm__("llvm.ctpop.i32");', "f(1)", "IR is not valid"),
            ('uint f(void) __asm__("llvm.nvvm.read.ptx.sreg.tid.x");', "f()", "Cannot select"),
            ("constant uint table[] = {[500000000] = 1};", "table[n]", "too large"),
            ("", "(" + "n ? 1 : " * 4097 + "3)", "more than 4096 of ?:"),
            ("global uint table[1L << 50];", "table[n]", "the system refused"),
            (f"uint f0(uint a) {{ SYNC; return a * a + 1; }} {doubling}", "f40(n)", "that cannot stay are inlined")):
        source = declarations + STEP.replace("3", value)
        expect_code(lambda: check_step(build(source, "-cl-std=CL3.0")), *NO_ROOM)
        require(logged(cause), f"no message says {cause!r}")
        check_step()
