"""Makes SPIR-V modules, from assembly or with Clang, and runs them."""
import functools
import hashlib
import os
import re
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import pyopencl as cl

from conformance.cases.kit import Array, built, context, queue

HEAD = """
OpCapability Addresses
OpCapability Kernel
OpCapability Linkage
OpCapability Int64
{capabilities}
%std = OpExtInstImport "OpenCL.std"
OpMemoryModel Physical64 OpenCL
{entry}
{notes}
OpDecorate %ids BuiltIn GlobalInvocationId
%void = OpTypeVoid
%bool = OpTypeBool
%char = OpTypeInt 8 0
%int = OpTypeInt 32 0
%long = OpTypeInt 64 0
%float = OpTypeFloat 32
%int4 = OpTypeVector %int 4
%long3 = OpTypeVector %long 3
%to_int = OpTypePointer CrossWorkgroup %int
%to_ids = OpTypePointer Input %long3
%kernel = OpTypeFunction %void %to_int
%ids = OpVariable %to_ids Input
{numbers}
{declarations}
"""

KERNEL = """
%k = OpFunction %void None %kernel
%values = OpFunctionParameter %to_int
%start = OpLabel
%id3 = OpLoad %long3 %ids
%id = OpCompositeExtract %long %id3 0
%place = OpInBoundsPtrAccessChain %to_int %values %id
%x = OpLoad %int %place
{body}
OpStore %place %y
OpReturn
OpFunctionEnd
"""


def tool(command: list[str], text: str) -> bytes:
    finished = subprocess.run(command, input=text.encode(), capture_output=True, check=False)
    if finished.returncode != 0:
        raise RuntimeError(finished.stderr.decode())
    return finished.stdout


def assemble(body: str | None = "%y = OpCopyObject %int %x", *, declarations: str = "", notes: str = "",
             capabilities: str = "", version: str = "1.4") -> bytes:
    """A module whose kernel `k` turns each `%x` of its buffer into `%y`, or with no kernel if there is no body.

    `%n7` is the integer constant 7. A semicolon parts instructions, as a new line does.
    """
    numbers = set(re.findall(r"%n(\d+)\b", f"{body} {declarations} {notes}"))
    text = HEAD.format(capabilities=capabilities, notes=notes, declarations=declarations,
                       entry="" if body is None else 'OpEntryPoint Kernel %k "k" %ids',
                       numbers="\n".join(f"%n{number} = OpConstant %int {number}" for number in sorted(numbers)))
    text += "" if body is None else KERNEL.format(body=body)
    return tool(["spirv-as", "--target-env", f"spv{version}", "-o", "-", "-"], text.replace(";", "\n"))


@functools.cache
def compile_offline(source: str, *options: str) -> bytes:
    return tool(["clang-22", "--target=spirv64", "-cl-std=CL3.0", *options, "-w", "-c", "-x", "cl", "-", "-o", "-"],
                source)


def load(module: bytes) -> Any:
    if corpus := os.environ.get("SPIRV_CORPUS"):  # for the reader's fuzzer to start from
        Path(corpus, hashlib.sha1(module).hexdigest()).write_bytes(module)
    return cl._cl._create_program_with_il(context(), module)


def from_source(source: str) -> Any:
    return cl._cl._Program(context(), source)


def log_of(program: Any) -> str:
    return str(program.get_build_info(context().devices[0], cl.program_build_info.LOG))


def launch(program: Any, size: int, local_size: int | None, *arguments: Any) -> list[Array]:
    """Runs the kernel `k`, and returns what has become of the arrays among its arguments."""
    arrays = {index: each.copy() for index, each in enumerate(arguments) if isinstance(each, np.ndarray)}
    buffers = {index: cl.Buffer(context(), cl.mem_flags.COPY_HOST_PTR, hostbuf=each) for index, each in arrays.items()}
    kernel = cl.Kernel(program, "k")
    kernel.set_args(*(buffers.get(index, each) for index, each in enumerate(arguments)))
    cl.enqueue_nd_range_kernel(queue(), kernel, (size,), (local_size,) if local_size else None)
    for index, array in arrays.items():
        cl.enqueue_copy(queue(), array, buffers[index])
    return list(arrays.values())


def apply(program: Any, values: Any, local_size: int | None = None) -> list[int]:
    """What the kernel of `assemble` makes of `values`. A module is built first."""
    program = built(load(program)) if isinstance(program, bytes) else program
    return [int(each) for each in launch(program, len(values), local_size, np.array(values, np.int32))[0]]
