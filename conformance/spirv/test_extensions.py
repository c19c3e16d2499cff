"""The extensions that SYCL and HIP compilers use."""
import struct

import numpy as np
import pyopencl as cl
import pytest

from conformance.cases.kit import built, context
from conformance.spirv.kit import apply, assemble, from_source, launch, load

UNARY = "%unary = OpTypeFunction %int %int; %to_code = OpTypePointer CodeSectionINTEL %unary"


def function(name, body):
    """One of type `%unary`, from `%NAME_x` to `%NAME_y`."""
    return f"""%{name} = OpFunction %int None %unary; %{name}_x = OpFunctionParameter %int; %{name}_start = OpLabel
        {body}; OpReturnValue %{name}_y; OpFunctionEnd;"""


def calling_through_a_table(index):
    """The table has `twice`, `onward`, which calls the entry that its argument names, and null."""
    return assemble(f"""%entry = OpAccessChain %to_entry %table {index}; %f = OpLoad %to_code %entry
        %y = OpFunctionPointerCallINTEL %int %f %x""", declarations=f"""{UNARY}
        %entries = OpTypeArray %to_code %n3; %to_entries = OpTypePointer CrossWorkgroup %entries
        %to_entry = OpTypePointer CrossWorkgroup %to_code; %null = OpConstantNull %to_code
        %at_twice = OpConstantFunctionPointerINTEL %to_code %twice
        %at_onward = OpConstantFunctionPointerINTEL %to_code %onward
        %all = OpConstantComposite %entries %at_twice %at_onward %null
        %table = OpVariable %to_entries CrossWorkgroup %all
        {function("twice", "%twice_y = OpIMul %int %twice_x %n2")}
        {function("onward", '''%next = OpAccessChain %to_entry %table %onward_x; %g = OpLoad %to_code %next
                               %onward_y = OpFunctionPointerCallINTEL %int %g %n21''')}""")


def run_alone(module, value):
    """On a queue of its own, which may fail."""
    queue = cl.CommandQueue(context())
    buffer = cl.Buffer(context(), cl.mem_flags.COPY_HOST_PTR, hostbuf=np.int32([value]))
    kernel = cl.Kernel(built(load(module)), "k")
    kernel.set_args(buffer)
    cl.enqueue_nd_range_kernel(queue, kernel, (1,), None).wait()


def test_calls_go_through_pointers_in_a_table():
    assert apply(calling_through_a_table("%n0"), range(20)) == list(range(0, 40, 2))
    assert apply(calling_through_a_table("%n1"), [0] * 20) == [42] * 20


def test_a_function_stands_for_its_address():
    module = assemble("""%is_first = OpIEqual %bool %x %n0; %f = OpSelect %to_code %is_first %twice %at_square
        %chosen = OpConvertPtrToU %long %f; %named = OpConvertPtrToU %long %square
        %is_square = OpIEqual %bool %chosen %named; %mark = OpSelect %int %is_square %n9 %n0
        %z = OpFunctionPointerCallINTEL %int %f %n3; %y = OpIAdd %int %z %mark""", declarations=f"""{UNARY}
        %at_square = OpConstantFunctionPointerINTEL %to_code %square
        {function("twice", "%twice_y = OpIMul %int %twice_x %n2")}
        {function("square", "%square_y = OpIMul %int %square_x %square_x")}""")
    assert apply(module, [0, 1, 1, 0]) == [6, 18, 18, 6]


@pytest.mark.parametrize("value", [1, 2], ids=["recursion", "null"])
def test_a_call_that_cannot_be_made_fails_the_launch_in_silence(value, capfd):
    with pytest.raises(cl.Error, match="EXEC_STATUS_ERROR"):
        run_alone(calling_through_a_table("%n1"), value)
    assert capfd.readouterr() == ("", "")


def test_a_failed_assertion_is_printed_and_fails_the_launch(capfd):
    module = assemble("""%text = OpBitcast %to_char %letters; %zero = OpUConvert %long %n0
        %no = OpFunctionCall %void %fail %text %text %x %text %id %id %id %zero %zero %zero
        %y = OpCopyObject %int %x""", notes='OpDecorate %fail LinkageAttributes "__devicelib_assert_fail" Import',
                      declarations=f"""%to_char = OpTypePointer UniformConstant %char
        %to_word = OpTypePointer UniformConstant %int; %letters = OpVariable %to_word UniformConstant %n{ord("a")}
        %type = OpTypeFunction %void %to_char %to_char %int %to_char {"%long " * 6}
        %fail = OpFunction %void None %type
        {";".join(f"%p{at} = OpFunctionParameter %{each}"
                  for at, each in enumerate(["to_char", "to_char", "int", "to_char"] + ["long"] * 6))}
        OpFunctionEnd""")
    with pytest.raises(cl.Error, match="EXEC_STATUS_ERROR"):
        run_alone(module, 12)
    assert capfd.readouterr() == ("", "a:12: a: global id [0,0,0], local id [0,0,0]: Assertion `a` failed.\n")


@pytest.mark.parametrize("body, expected", [
    ("%y = OpSubgroupShuffleINTEL %int %x %n2", [2] * 8),
    ("%y = OpSubgroupShuffleXorINTEL %int %x %n1", [1, 0, 3, 2, 5, 4, 7, 6]),
    ("%y = OpSubgroupShuffleDownINTEL %int %x %n9 %n2", [2, 3, 4, 5, 6, 7, 9, 9]),
    ("%y = OpSubgroupShuffleUpINTEL %int %n9 %x %n2", [9, 9, 0, 1, 2, 3, 4, 5]),
    ("%z = OpIAdd %int %x %n3; OpSubgroupBlockWriteINTEL %values %z; %y = OpSubgroupBlockReadINTEL %int %values",
     list(range(3, 11))),
    ("%z = OpIAdd %int %x %n1; %y = OpGroupIMulKHR %int %n2 InclusiveScan %z", [1, 2, 6, 24, 120, 720, 5040, 40320]),
    ("%y = OpGroupBitwiseXorKHR %int %n3 ExclusiveScan %x", [0, 0, 1, 3, 0, 4, 1, 7]),
])
def test_work_items_do_this_together(body, expected):
    assert apply(assemble(body), range(8), 8) == expected


def test_hints_change_nothing():
    module = assemble("""%z = OpLoad %int %place Aligned|AliasScopeINTELMask 4 %scopes
        OpCopyMemory %place %place Aligned|NoAliasINTELMask 4 %scopes Aligned 4
        %y = OpIAdd %int %x %z""", notes="OpDecorateId %place NoAliasINTEL %scopes", declarations="""
        %domain = OpAliasDomainDeclINTEL
        %scope = OpAliasScopeDeclINTEL %domain; %scopes = OpAliasScopeListDeclINTEL %scope""")
    cache_control = struct.pack("5I", 5 << 16 | 71, 1, 6442, 0, 1)
    assert apply(module[:20] + cache_control + module[20:], [1, 2]) == [2, 4]


def test_a_product_is_fused_only_if_both_instructions_allow_it():
    body = """%a = OpBitcast %float %x; %square = OpFMul %float %a %a; %rest = OpFSub %float %square %rounded
              %y = OpBitcast %int %rest"""
    value = np.float32(1 + 2 ** -12)

    def rest(*allowing):
        notes = ";".join(f"OpDecorate {each} FPFastMathMode AllowContractFastINTEL" for each in allowing)
        module = assemble(body, notes=notes, declarations=f"%rounded = OpConstant %float {float(value * value)}")
        return np.int32(apply(module, [value.view(np.int32)])).view(np.float32)[0]

    assert rest("%square") == rest("%rest") == 0
    # OpenCL C's own contraction shows whether kernels have the instruction here.
    source = "kernel void k(global float* v) { *v = *v * *v - (1 + 0x1p-11f); }"
    assert rest("%square", "%rest") == launch(built(from_source(source)), 1, None, np.float32([value]))[0][0]


def test_an_imported_intrinsic_has_its_meaning():
    module = assemble("%y = OpFunctionCall %int %f %x", notes='OpDecorate %f LinkageAttributes "llvm.bswap.i32" Import',
                      declarations=f"{UNARY}; %f = OpFunction %int None %unary; %p = OpFunctionParameter %int; "
                                   "OpFunctionEnd")
    assert apply(module, [0x01020304]) == [0x04030201]
