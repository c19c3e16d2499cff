"""A module that is malformed or unsupported gives an error code, and a log that shows the instruction."""
import struct

import pyopencl as cl
import pytest

from conformance.cases.kit import CODE, built, error_code
from conformance.spirv.kit import apply, assemble, load, log_of


def imported(name, result, *parameters):
    listed = "; ".join(f"%p{index} = OpFunctionParameter {each}" for index, each in enumerate(parameters))
    return dict(notes=f'OpDecorate %f LinkageAttributes "{name}" Import', declarations=f"""
        %type = OpTypeFunction {result} {' '.join(parameters)}
        %f = OpFunction {result} None %type; {listed}; OpFunctionEnd""")


def nested_arrays(depth, length):
    return dict(declarations="%t0 = OpTypeStruct %int;" + ";".join(
        f"%t{level + 1} = OpTypeArray %t{level} %n{length}" for level in range(depth)))


USE_OF_TYPE = "%unused = OpUndef %t; %y = OpCopyObject %int %x"

REFUSED = {
    "SPV_INTEL_inline_assembly": dict(capabilities='OpExtension "SPV_INTEL_inline_assembly"',
                                      declarations='%asm = OpAsmTargetINTEL %void "x86"',
                                      body="%y = OpCopyObject %int %asm"),
    "FunctionRoundingModeINTEL": dict(notes="OpDecorate %k FunctionRoundingModeINTEL 32 RTZ"),
    "GLSL.std.450": dict(capabilities='%glsl = OpExtInstImport "GLSL.std.450"'),
    "Physical32": dict(notes="OpMemoryModel Physical32 OpenCL"),
    "OpTypePipeStorage": dict(declarations="%t = OpTypePipeStorage", body=USE_OF_TYPE),
    "OpTypeInt 24": dict(declarations="%t = OpTypeInt 24 0", body=USE_OF_TYPE),
    "BuiltIn FragCoord": dict(notes="OpDecorate %v BuiltIn FragCoord", declarations="%v = OpVariable %to_ids Input",
                              body="%y = OpLoad %long3 %v"),
    "Initializer": dict(notes="OpExecutionMode %k Initializer"),
    "LocalSize 0 1 1": dict(notes="OpExecutionMode %k LocalSize 0 1 1"),
    "sub-group size of 12": dict(notes="OpExecutionMode %k SubgroupSize 12"),
    "OpDPdx": dict(body="%y = OpDPdx %int %x"),
    "OpFAdd": dict(body="%y = OpFAdd %int %x %x"),
    "OpIAdd": dict(body="%y = OpIAdd %int %x %id"),
    "OpCompositeExtract": dict(body="%y = OpCompositeExtract %long %id3 3"),
    "sin(int)": dict(body="%y = OpExtInst %int %std sin %x"),
    "not a value that is defined here": dict(body="%y = OpIAdd %int %x %later; %later = OpIAdd %int %x %x"),
    "is not a block": dict(body="%y = OpCopyObject %int %x; OpBranch %x; %next = OpLabel"),
    "a value for each block": dict(body="OpBranch %next; %next = OpLabel; %y = OpPhi %int %x %next"),
    "does not dominate": dict(body="""%odd = OpIEqual %bool %x %n1; OpBranchConditional %odd %then %end
        %then = OpLabel; %y = OpIAdd %int %x %x; OpBranch %end; %end = OpLabel"""),
    "recursion": dict(body="%none = OpFunctionCall %void %k %values; %y = OpCopyObject %int %x"),
    "alignment 3": dict(body="%y = OpLoad %int %place Aligned 3"),
    "is reserved": imported("__weft_barrier", "%void"),
    "llvm.trap": dict(imported("llvm.trap", "%void"), body="%no = OpFunctionCall %void %f; %y = OpCopyObject %int %x"),
    "built-in function sin(float)": imported("_Z3sinf", "%int", "%float"),
    "built-in function abs(int4)": imported("_Z3absDv4_i", "%int", "%int4"),
    "built-in function atomic_add(int*, int)": imported("_Z10atomic_addPU3AS1Vii", "%int", "%int", "%int"),
    "more than 255 deep": nested_arrays(255, 1),
    "more than 4294967296 scalars": nested_arrays(3, 65536),
}


@pytest.mark.parametrize("words", REFUSED)
def test_the_log_names_the_fault(words):
    program = load(assemble(**REFUSED[words]))
    assert error_code(lambda: built(program)) == CODE.BUILD_PROGRAM_FAILURE
    assert words in log_of(program)


def test_what_is_not_spirv_makes_no_program():
    module = assemble()
    swapped = struct.pack(f">{len(module) // 4}I", *struct.unpack(f"<{len(module) // 4}I", module))
    later_version = module[:4] + struct.pack("I", 0x10900) + module[8:]
    for bytes_ in (b"kernel void k() { return; }", module[:12], module[:-1], module[:24], swapped, later_version,
                   module + bytes(4)):
        assert error_code(lambda: load(bytes_)) == CODE.INVALID_VALUE


def test_what_no_kernel_uses_is_passed_over():
    module = assemble(capabilities='OpCapability PipeStorage; OpExtension "SPV_KHR_float_controls2"',
                      declarations="%t = OpTypePipeStorage; %none = OpConstantNull %t")
    newer_capability, newer_instruction = struct.pack("2I", 2 << 16 | 17, 6029), struct.pack("I", 1 << 16 | 65000)
    assert apply(module[:20] + newer_capability + module[20:] + newer_instruction, [5]) == [5]


def test_only_the_kernels_that_use_what_is_lacking_are_left_out():
    module = assemble(capabilities='OpExtension "SPV_KHR_cooperative_matrix"',
                      notes='OpEntryPoint Kernel %other "other"', declarations="""
        %plain = OpTypeFunction %void
        %helper = OpFunction %void None %plain; %a = OpLabel; OpEmitVertex; OpReturn; OpFunctionEnd
        %other = OpFunction %void None %plain; %b = OpLabel
        %no = OpFunctionCall %void %helper; OpReturn; OpFunctionEnd""")
    emit_vertex, newer = struct.pack("I", 1 << 16 | 218), struct.pack("I", 1 << 16 | 65000)
    program = built(load(module.replace(emit_vertex, newer)))
    assert apply(program, [5]) == [5]
    assert error_code(lambda: cl.Kernel(program, "other")) == CODE.INVALID_KERNEL_NAME
    assert all(words in log_of(program) for words in ("'other' is left out", "65000", "SPV_KHR_cooperative_matrix"))


def test_a_module_that_is_cut_short_never_gives_a_wrong_kernel(capfd):
    module = assemble("%y = OpIAdd %int %x %x")
    for length in range(20, len(module), 4):
        assert error_code(lambda: apply(module[:length], [1])) in (
            CODE.INVALID_VALUE, CODE.BUILD_PROGRAM_FAILURE, CODE.INVALID_KERNEL_NAME)
    assert capfd.readouterr() == ("", "")
