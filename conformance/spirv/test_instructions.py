"""What a module may hold that Clang does not emit."""
import struct

import numpy as np
import pyopencl as cl
import pytest

from conformance.cases.kit import built, context
from conformance.spirv.kit import apply, assemble, launch, load

PAIR = "%pair = OpTypeStruct %int %int;"
VALUES = [0, 1, -1, 7, -7, 12, -12, 0x7f80ff01, -2**31, 2**31 - 1]


def wrapped(number):
    return (number + 2**31) % 2**32 - 2**31


def unsigned(number):
    return number % 2**32


def bytes_of(number, signed):
    return np.int32([number]).view(np.int8 if signed else np.uint8).astype(np.int64)


def through_floats(operation):
    return f"""%f = OpConvertSToF %float %small; %d = OpConvertSToF %float %n4294967292
        %r = {operation} %float %f %d; %y = OpConvertFToS %int %r"""


def high_part(operation):
    return f"%both = {operation} %pair %x %n4294967289; %y = OpCompositeExtract %int %both 1"


OPERATIONS = {
    "%y = OpSMod %int %x %n4294967292": lambda x: x % -4,
    "%y = OpSMod %int %x %n5": lambda x: x % 5,
    "%any = OpSDiv %int %n5 %n0; %none = OpIMul %int %any %n0; %y = OpIAdd %int %x %none": lambda x: x,
    "%open = OpUndef %int; %any = OpUDiv %int %x %open; %none = OpIMul %int %any %n0; %y = OpIAdd %int %none %n9":
        lambda x: 9,
    """%open = OpUndef %bool; OpBranchConditional %open %one %both; %one = OpLabel
       %old = OpAtomicIAdd %int %place %n1 %n0 %n0; OpBranch %both; %both = OpLabel; %y = OpCopyObject %int %n9""":
        lambda x: 9,
    """%two = OpCompositeConstruct %int2 %x %x; %any = OpVectorExtractDynamic %int %two %n5
       %none = OpIMul %int %any %n0; %y = OpIAdd %int %none %n9""": lambda x: 9,
    "%f = OpConvertUToF %float %n4294967292; %y = OpConvertFToS %int %f": lambda x: 2**31 - 1,
    through_floats("OpFMod"): lambda x: bytes_of(x, True)[0] % -4,
    through_floats("OpFRem"): lambda x: np.fmod(bytes_of(x, True)[0], -4),
    "%wide = OpUConvert %long %n3; %y = OpShiftRightArithmetic %int %x %wide": lambda x: x >> 3,
    high_part("OpIAddCarry"): lambda x: unsigned(x) >= 7,
    high_part("OpISubBorrow"): lambda x: unsigned(x) < 2**32 - 7,
    high_part("OpUMulExtended"): lambda x: unsigned(x) * (2**32 - 7) >> 32,
    high_part("OpSMulExtended"): lambda x: x * -7 >> 32,
    "%wide = OpSConvert %long %x; %y = OpBitCount %int %wide": lambda x: bin(x % 2**64).count("1"),
    "%y = OpBitReverse %int %x": lambda x: int(f"{unsigned(x):032b}"[::-1], 2),
    "%y = OpBitFieldInsert %int %x %n5 %n4 %n3": lambda x: x & ~0x70 | 0x50,
    "%y = OpBitFieldSExtract %int %x %n8 %n8": lambda x: bytes_of(x, True)[1],
    "%y = OpBitFieldUExtract %int %x %n8 %n8": lambda x: bytes_of(x, False)[1],
    "%y = OpSUDot %int %x %x PackedVectorFormat4x8Bit": lambda x: bytes_of(x, True) @ bytes_of(x, False),
    "%y = OpSDotAccSat %int %x %x %x PackedVectorFormat4x8Bit":
        lambda x: min(bytes_of(x, True) @ bytes_of(x, True) + x, 2**31 - 1),
    "%y = OpUDotAccSat %int %x %x %x PackedVectorFormat4x8Bit":
        lambda x: min(bytes_of(x, False) @ bytes_of(x, False) + unsigned(x), 2**32 - 1),
    "%byte = OpSatConvertUToS %char %x; %y = OpSConvert %int %byte": lambda x: min(unsigned(x), 127),
    """%two = OpCompositeConstruct %int2 %x %n1; %four = OpCompositeConstruct %int4 %n2 %two %n3
       %mixed = OpVectorShuffle %int4 %two %four 4294967295 5 3 1; %y = OpCompositeExtract %int %mixed 2""":
        lambda x: x,
    """%two = OpCompositeConstruct %int2 %x %x; %padded = OpVectorShuffle %int4 %two %two 0 1 0 4294967295
       %y = OpCompositeExtract %int %padded 3""": lambda x: 0,
    "%y = OpExtInst %int %std u_mul_hi %x %x": lambda x: unsigned(x)**2 >> 32,
    "%y = OpExtInst %int %std s_mul_hi %x %x": lambda x: x**2 >> 32,
}


@pytest.mark.parametrize("body", OPERATIONS, ids=lambda body: body.split("Op")[-1].split()[0])
def test_operation(body):
    module = assemble("%low = OpSConvert %char %x; %small = OpSConvert %int %low;" + body,
                      declarations=PAIR + "%int2 = OpTypeVector %int 2")
    assert apply(module, VALUES) == [wrapped(int(OPERATIONS[body](x))) for x in VALUES]


def test_structures_pass_through_phis_that_swap():
    module = assemble("""
        %mine = OpCompositeInsert %pair %x %constant 0; OpBranch %loop
        %loop = OpLabel
        %a = OpPhi %pair %mine %start %b %loop; %b = OpPhi %pair %constant %start %a %loop
        %count = OpPhi %int %x %start %less %loop
        %less = OpISub %int %count %n1; %again = OpSGreaterThan %bool %count %n0
        OpBranchConditional %again %loop %end
        %end = OpLabel; %y = OpCompositeExtract %int %a 0""",
                      declarations=PAIR + "%constant = OpConstantComposite %pair %n50 %n60")
    assert apply(module, range(20)) == [50 if x % 2 else x for x in range(20)]


def test_booleans_keep_their_places_in_memory():
    module = assemble("""
        %flags = OpVariable %to_flags Function %none; %odd = OpBitwiseAnd %int %x %n1; %is = OpIEqual %bool %odd %n1
        %at = OpAccessChain %to_bool %flags %x; OpStore %at %is
        %all = OpLoad %four %flags; %third = OpCompositeExtract %bool %all 3; %y = OpSelect %int %third %n1 %n0""",
                      declarations="""%four = OpTypeArray %bool %n4; %none = OpConstantNull %four
        %to_flags = OpTypePointer Function %four; %to_bool = OpTypePointer Function %bool""")
    assert apply(module, [0, 1, 2, 3] * 8) == [0, 0, 0, 1] * 8


def test_blocks_may_come_in_any_order():
    module = assemble("""OpSwitch %x %other 1 %end 2 %end
        %unreached = OpLabel; OpBranch %end
        %use = OpLabel; %more = OpIAdd %int %twice %n1; OpBranch %end
        %other = OpLabel; %twice = OpIAdd %int %x %x; OpBranch %use
        %end = OpLabel; %y = OpPhi %int %n9 %start %more %use %n0 %unreached""")
    assert apply(module, [0, 1, 2, 3]) == [1, 9, 9, 7]


def test_a_built_in_variable_has_an_address():
    module = assemble("""%at = OpInBoundsAccessChain %to_long %ids %x; %axis = OpLoad %long %at
        %y = OpUConvert %int %axis""", declarations="%to_long = OpTypePointer Input %long")
    assert apply(module, [0, 0, 1, 0]) == [0, 1, 0, 3]


def test_a_list_is_walked_through_a_forward_pointer():
    module = assemble("""%second = OpAccessChain %to_link %head %n1; %next = OpLoad %to_node %second
        %number = OpAccessChain %to_int %next %n0; %y = OpLoad %int %number""", declarations="""
        OpTypeForwardPointer %to_node CrossWorkgroup; %node = OpTypeStruct %int %to_node
        %to_node = OpTypePointer CrossWorkgroup %node; %to_link = OpTypePointer CrossWorkgroup %to_node
        %null = OpConstantNull %to_node
        %last = OpConstantComposite %node %n2 %null; %tail = OpVariable %to_node CrossWorkgroup %last
        %first = OpConstantComposite %node %n1 %tail; %head = OpVariable %to_node CrossWorkgroup %first""")
    assert apply(module, [0]) == [2]


@pytest.mark.parametrize("indices", ["%n8", "%n0 %n8"], ids=["translator", "clang"])
def test_a_constant_offset_in_bytes_keeps_its_meaning(indices):
    module = assemble("%at = OpBitcast %to_int %third; %y = OpLoad %int %at", declarations=f"""
        %array = OpTypeArray %int %n3; %to_array = OpTypePointer CrossWorkgroup %array
        %to_char = OpTypePointer CrossWorkgroup %char; %numbers = OpConstantComposite %array %n4 %n5 %n6
        %table = OpVariable %to_array CrossWorkgroup %numbers
        %third = OpSpecConstantOp %to_char InBoundsPtrAccessChain %table {indices}""")
    assert apply(module, [0]) == [6]


@pytest.mark.parametrize("number, want", [("1e20", 2**31 - 1), ("-1e20", -2**31), ("-2.5", -2)])
def test_a_constant_is_converted_as_a_variable_is(number, want):
    module = assemble("%y = OpCopyObject %int %whole", declarations=f"""
        %number = OpConstant %float {number}; %whole = OpSpecConstantOp %int ConvertFToS %number""")
    assert apply(module, [0]) == [want]


@pytest.mark.parametrize("to, start, want", [(1, 0, 6), (0, 1, 8)], ids=["up", "down"])
def test_a_copy_may_overlap(to, start, want):
    module = assemble(f"""%own = OpVariable %to_array Function %numbers
        %to = OpAccessChain %to_own %own %n{to}; %from = OpAccessChain %to_own %own %n{start}
        OpCopyMemorySized %to %from %n28 Aligned 4; %at = OpAccessChain %to_own %own %x; %y = OpLoad %int %at""",
                      declarations="""%array = OpTypeArray %int %n8; %to_array = OpTypePointer Function %array
        %to_own = OpTypePointer Function %int
        %numbers = OpConstantComposite %array %n1 %n2 %n3 %n4 %n5 %n6 %n7 %n8""")
    assert apply(module, [6] * 32) == [want] * 32


def test_local_memory_is_initialized_for_each_group_together():
    module = assemble("""%old = OpAtomicIAdd %int %total %n2 %n0 %x; OpControlBarrier %n2 %n2 %n272
        %y = OpLoad %int %total""", declarations="""
        %to_local = OpTypePointer Workgroup %int; %total = OpVariable %to_local Workgroup %n7""")
    assert apply(module, range(64), 4) == [7 + sum(range(x - x % 4, x - x % 4 + 4)) for x in range(64)]


def test_a_kernel_takes_a_structure_itself():
    module = assemble(None, notes='OpEntryPoint Kernel %k "k"', declarations="""
        %record = OpTypeStruct %char %long; %takes = OpTypeFunction %void %record %to_int
        %k = OpFunction %void None %takes; %given = OpFunctionParameter %record; %to = OpFunctionParameter %to_int
        %only = OpLabel; %wide = OpCompositeExtract %long %given 1; %narrow = OpUConvert %int %wide
        OpStore %to %narrow; OpReturn; OpFunctionEnd""")
    assert launch(built(load(module)), 1, 1, np.int64([1, 42]).tobytes(), np.int32([0]))[0][0] == 42


def test_a_function_may_have_the_name_of_the_built_in_that_it_wraps():
    module = assemble("%y = OpFunctionCall %int %own %x", notes='OpDecorate %own LinkageAttributes "_Z3clzi" Export',
                      declarations="""%unary = OpTypeFunction %int %int
        %own = OpFunction %int None %unary; %given = OpFunctionParameter %int; %only = OpLabel
        %zeros = OpExtInst %int %std clz %given; %more = OpIAdd %int %zeros %n100; OpReturnValue %more
        OpFunctionEnd""")
    assert apply(module, [1]) == [131]


def test_the_translators_own_kind_of_linkage_is_passed_over():
    module = assemble("%y = OpFunctionCall %int %own %x", notes='OpDecorate %own LinkageAttributes "own" Import',
                      declarations="""%unary = OpTypeFunction %int %int
        %own = OpFunction %int None %unary; %given = OpFunctionParameter %int; %only = OpLabel; OpReturnValue %n5
        OpFunctionEnd""")
    assert apply(module.replace(b"own\0" + struct.pack("I", 1), b"own\0" + struct.pack("I", 0x7ffffffe)), [1]) == [5]


def test_debug_information_is_passed_over():
    module = assemble("OpLine %file 3 1; %note = OpExtInst %void %debug 1 %x; %y = OpIAdd %int %x %x; OpNoLine",
                      capabilities='%debug = OpExtInstImport "NonSemantic.Any"', notes='%file = OpString "k.cl"')
    assert apply(module, [2]) == [4]


def test_an_image_says_its_format_in_spirvs_numbers():
    module = assemble(None, notes='OpEntryPoint Kernel %k "k"', declarations="""
        %image = OpTypeImage %void 2D 0 0 0 0 Unknown ReadOnly; %takes = OpTypeFunction %void %image %to_int
        %k = OpFunction %void None %takes; %given = OpFunctionParameter %image; %to = OpFunctionParameter %to_int
        %only = OpLabel; %format = OpImageQueryFormat %int %given; %order = OpImageQueryOrder %int %given
        %next = OpPtrAccessChain %to_int %to %n1; OpStore %to %format; OpStore %next %order; OpReturn; OpFunctionEnd""")
    image = cl.Image(context(), cl.mem_flags.READ_ONLY, cl.ImageFormat(cl.channel_order.RGBA, cl.channel_type.FLOAT),
                     (2, 2))
    assert launch(built(load(module)), 1, 1, image, np.int32([0, 0]))[0].tolist() == [14, 5]


def in_sub_groups(function):
    """What `function` makes of each sub-group of eight."""
    return lambda values: np.concatenate([np.broadcast_to(function(row), 8) for row in values.reshape(-1, 8)])


ODD = "%bit = OpBitwiseAnd %int %x %n1; %odd = OpIEqual %bool %bit %n1;"
BALLOT = ODD + "%ballot = OpGroupNonUniformBallot %int4 %n3 %odd;"
AS_NUMBER = "; %y = OpSelect %int %truth %n1 %n0"
COLLECTIVES = {
    "%y = OpGroupNonUniformRotateKHR %int %n3 %x %n3": in_sub_groups(lambda row: np.roll(row, -3)),
    "%y = OpGroupNonUniformRotateKHR %int %n3 %x %n1 %n4":
        in_sub_groups(lambda row: np.roll(row.reshape(2, 4), -1, axis=1).ravel()),
    "%y = OpGroupNonUniformShuffleXor %int %n3 %x %n5": in_sub_groups(lambda row: row[np.arange(8) ^ 5]),
    "%up = OpGroupNonUniformShuffleUp %int %n3 %x %n2; %y = OpGroupNonUniformShuffle %int %n3 %up %n5":
        in_sub_groups(lambda row: row[3]),
    "%down = OpGroupNonUniformShuffleDown %int %n3 %x %n2; %y = OpGroupNonUniformBroadcastFirst %int %n3 %down":
        in_sub_groups(lambda row: row[2]),
    "%big = OpSGreaterThan %bool %x %n85; %truth = OpGroupNonUniformAny %bool %n3 %big" + AS_NUMBER:
        in_sub_groups(lambda row: int((row > 85).any())),
    "%y = OpGroupNonUniformIAdd %int %n3 ClusteredReduce %x %n2":
        in_sub_groups(lambda row: row.reshape(4, 2).sum(axis=1).repeat(2)),
    "%y = OpGroupNonUniformUMax %int %n3 InclusiveScan %x":
        in_sub_groups(lambda row: np.maximum.accumulate(row.astype(np.uint32)).astype(np.int32)),
    BALLOT + "%y = OpGroupNonUniformBallotBitCount %int %n3 ExclusiveScan %ballot":
        in_sub_groups(lambda row: np.cumsum(row & 1) - (row & 1)),
    BALLOT + "%truth = OpGroupNonUniformBallotBitExtract %bool %n3 %ballot %n2" + AS_NUMBER:
        in_sub_groups(lambda row: row[2] & 1),
    ODD + "%truth = OpGroupNonUniformLogicalXor %bool %n3 Reduce %odd" + AS_NUMBER:
        in_sub_groups(lambda row: row.sum() & 1),
    ODD + "%truth = OpGroupBroadcast %bool %n2 %odd %n9" + AS_NUMBER: lambda values: np.full(32, values[9] & 1),
    "%y = OpGroupSMin %int %n2 InclusiveScan %x": np.minimum.accumulate,
}


@pytest.mark.parametrize("body", COLLECTIVES, ids=lambda body: body.split("OpGroup")[-1].split()[0])
def test_work_items_together(body):
    values = np.random.default_rng(1).integers(-100, 100, 32, np.int32)
    assert apply(assemble(body), values, 32) == COLLECTIVES[body](values).tolist()


@pytest.mark.parametrize("operation, want", [("FAdd", 97), ("FMin", -2), ("FMax", 99)])
def test_floats_are_updated_together(operation, want):
    module = assemble(f"""%f = OpConvertSToF %float %x; %last = OpPtrAccessChain %to_int %values %n3
        %total = OpBitcast %to_float %last; %old = OpAtomic{operation}EXT %float %total %n1 %n0 %f
        %y = OpCopyObject %int %x""", declarations="%to_float = OpTypePointer CrossWorkgroup %float")
    assert launch(built(load(module)), 3, 3, np.int32([99, -2, 0, 0]))[0].view(np.float32)[3] == want


def test_a_function_changes_only_its_copy_of_global_memory():
    module = assemble("%sum = OpFunctionCall %int %bump %place; %old = OpLoad %int %place; %y = OpIAdd %int %sum %old",
                      notes="OpDecorate %copy FuncParamAttr ByVal", declarations="""
        %bumper = OpTypeFunction %int %to_int; %bump = OpFunction %int None %bumper; %copy = OpFunctionParameter %to_int
        %top = OpLabel; %given = OpLoad %int %copy; %more = OpIAdd %int %given %n100; OpStore %copy %more
        %again = OpLoad %int %copy; OpReturnValue %again; OpFunctionEnd""")
    assert apply(module, range(20)) == [2 * each + 100 for each in range(20)]


def test_a_name_may_be_imported_twice():
    imports = "".join(f"%{name} = OpFunction %int None %unary; %{name}_x = OpFunctionParameter %int; OpFunctionEnd;"
                      for name in ["one", "two"])
    notes = "".join(f'OpDecorate %{name} LinkageAttributes "_Z3clzj" Import;' for name in ["one", "two"])
    module = assemble("%zeros = OpFunctionCall %int %one %x; %y = OpFunctionCall %int %two %zeros",
                      notes=notes, declarations="%unary = OpTypeFunction %int %int;" + imports)
    assert apply(module, [1, 0]) == [27, 26]


@pytest.mark.parametrize("note, conversion, result", [
    ("SaturatedConversion", "%int ConvertFToU %negative", 0),
    ("FPRoundingMode RTN", "%int ConvertFToS %negative", -3),
    ("SaturatedConversion", "%int SConvert %huge", 2**31 - 1),
    ("FPRoundingMode RTZ", "%float ConvertSToF %huge", 0x537fffff),
])
def test_a_constant_conversion_keeps_its_modes(note, conversion, result):
    module = assemble("%y = OpBitcast %int %made", notes=f"OpDecorate %made {note}", declarations=f"""
        %negative = OpConstant %float -2.5; %huge = OpConstant %long {2**40 - 1}
        %made = OpSpecConstantOp {conversion}""")
    assert apply(module, [0]) == [result]


def test_the_clock_does_not_go_back():
    module = assemble("""%first = OpReadClockKHR %long %n1; %second = OpReadClockKHR %long %n3
        %later = OpUGreaterThanEqual %bool %second %first; %y = OpSelect %int %later %n1 %n0""",
                      capabilities='OpCapability ShaderClockKHR; OpExtension "SPV_KHR_shader_clock"')
    assert apply(module, [0] * 9) == [1] * 9
