"""The calls and queries around a program that is made from SPIR-V."""
import ctypes
import struct

import numpy as np
import pyopencl as cl
import pytest

from conformance.cases.kit import CODE, built, call, context, device, error_code, from_binary, opencl
from conformance.spirv.kit import apply, assemble, compile_offline, from_source, launch, load, log_of

DOUBLE = "%y = OpIAdd %int %x %x"


def compiled(program):
    call("clCompileProgram", program, 0, None, None, 0, None, None, None, None)
    return program


def linked(*programs):
    return cl._cl._Program.link(context(), [compiled(each) for each in programs], b"")


@pytest.mark.parametrize("version", [name.removeprefix("SPIR-V_") for name in device().il_version.split()])
def test_every_listed_version_runs(version):
    assert apply(assemble(DOUBLE, version=version), [1, 2]) == [2, 4]


def test_the_device_lists_the_versions_that_opencl_3_1_asks_for():
    assert {f"SPIR-V_1.{minor}" for minor in range(5)} <= set(device().il_version.split())
    assert {"cl_khr_il_program", "cl_khr_spirv_queries"} <= set(device().extensions.split())


def queried(function, handle, query, element):
    size = ctypes.c_size_t()
    call(function, handle, query, 0, None, ctypes.byref(size))
    answer = (element * (size.value // ctypes.sizeof(element)))()
    call(function, handle, query, size, answer, None)
    return answer


def test_a_module_may_declare_all_that_the_device_lists():
    sets, extensions = ([name.decode() for name in queried("clGetDeviceInfo", device(), query, ctypes.c_char_p)]
                        for query in (0x12B9, 0x12BA))
    capabilities = queried("clGetDeviceInfo", device(), 0x12BB, ctypes.c_uint)
    assert "OpenCL.std" in sets and "SPV_KHR_linkonce_odr" in extensions and 6 in capabilities  # Kernel
    module = assemble(DOUBLE, capabilities=";".join(
        [f'OpExtension "{name}"' for name in extensions]
        + [f'%set{index} = OpExtInstImport "{name}"' for index, name in enumerate(sets)]))
    declared = b"".join(struct.pack("2I", 2 << 16 | 17, each) for each in capabilities)
    assert apply(module[:20] + declared + module[20:], [4]) == [8]


def test_the_extensions_function_makes_a_program_that_gives_its_module_back():
    find = opencl.clGetExtensionFunctionAddressForPlatform
    find.restype = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_size_t, ctypes.c_void_p)
    create = find(ctypes.c_void_p(device().platform.int_ptr), b"clCreateProgramWithILKHR")
    module = assemble(DOUBLE)
    program = cl._cl._Program.from_int_ptr(create(context().int_ptr, module, len(module), None), retain=False)
    assert bytes(queried("clGetProgramInfo", program, 0x1169, ctypes.c_ubyte)) == module
    assert apply(built(program), [4]) == [8]


def test_the_binary_of_a_module_runs():
    [binary] = built(load(assemble(DOUBLE))).get_info(cl.program_info.BINARIES)
    assert apply(from_binary(bytes(binary)), [3]) == [6]


def specializable():
    return load(assemble("%product = OpIMul %int %x %factor; %y = OpSelect %int %on %product %half", notes="""
        OpDecorate %factor SpecId 5; OpDecorate %on SpecId 6""", declarations="""
        %factor = OpSpecConstant %int 10; %on = OpSpecConstantTrue %bool
        %half = OpSpecConstantOp %int SDiv %factor %n2"""))


def test_specialization_constants_hold_from_the_next_build():
    program = specializable()
    assert apply(built(program), [3]) == [30]
    program.set_specialization_constant(5, struct.pack("i", -8))
    assert apply(program, [3]) == [30]
    assert apply(built(program), [3]) == [-24]
    program.set_specialization_constant(6, b"\0")
    assert apply(built(program), [3]) == [-4]
    program.set_specialization_constant(6, b"\x80")
    assert apply(built(program), [3]) == [-24]


def test_specialization_sizes_an_array_and_a_work_group():
    program = load(assemble("%y = OpSizeOf %int %shared", notes="""
        OpExecutionModeId %k LocalSizeId %count %n1 %n1; OpDecorate %count SpecId 0""", declarations="""
        %count = OpSpecConstant %int 1; %array = OpTypeArray %int %count
        %to_array = OpTypePointer Workgroup %array; %shared = OpVariable %to_array Workgroup"""))
    program.set_specialization_constant(0, struct.pack("i", 3))
    assert apply(built(program), [0] * 3, 3) == [12] * 3
    assert error_code(lambda: apply(program, [0] * 4, 2)) == CODE.INVALID_WORK_GROUP_SIZE


def test_a_wrong_specialization_is_refused():
    program = specializable()
    assert error_code(lambda: program.set_specialization_constant(7, bytes(4))) == CODE.INVALID_SPEC_ID
    assert error_code(lambda: program.set_specialization_constant(5, bytes(8))) == CODE.INVALID_VALUE
    assert error_code(lambda: from_source("").set_specialization_constant(5, bytes(4))) == CODE.INVALID_PROGRAM


def test_a_work_group_may_be_short_unless_the_options_forbid_it():
    program = load(assemble(DOUBLE))
    assert apply(built(program), [1, 2, 3], 2) == [2, 4, 6]
    built(program, "-cl-uniform-work-group-size")
    assert error_code(lambda: apply(program, [1, 2, 3], 2)) == CODE.INVALID_WORK_GROUP_SIZE


def test_sub_group_modes_bind_a_launch():
    program = built(load(assemble("%y = OpLoad %int %size", capabilities="OpCapability SubgroupDispatch", notes="""
        OpExecutionMode %k SubgroupSize 16; OpExecutionMode %k SubgroupsPerWorkgroup 2
        OpDecorate %size BuiltIn SubgroupMaxSize""", declarations="""
        %to_size = OpTypePointer Input %int; %size = OpVariable %to_size Input""")))
    assert apply(program, [0] * 64) == [16] * 64
    assert error_code(lambda: apply(program, [0] * 64, 16)) == CODE.INVALID_WORK_GROUP_SIZE
    assert cl.Kernel(program, "k").get_sub_group_info(device(), cl.kernel_sub_group_info.COMPILE_NUM_SUB_GROUPS) == 2


def test_arguments_are_described():
    program = built(load(compile_offline("""
        kernel void k(const global float4 *restrict from, local int *tile, write_only image2d_array_t to, long n) {
            tile[n] = 1;
            write_imagef(to, (int4)(0), *from);
        }""", "-O2", "-fno-discard-value-names")))
    kernel, info = cl.Kernel(program, "k"), cl.kernel_arg_info
    assert [kernel.get_arg_info(index, info.NAME) for index in range(4)] == ["from", "tile", "to", "n"]
    assert [kernel.get_arg_info(index, info.TYPE_NAME) for index in range(4)] == [
        "float4*", "int*", "image2d_array_t", "long"]
    assert kernel.get_arg_info(0, info.TYPE_QUALIFIER) == (cl.kernel_arg_type_qualifier.CONST
                                                           | cl.kernel_arg_type_qualifier.RESTRICT)
    assert kernel.get_arg_info(1, info.ADDRESS_QUALIFIER) == cl.kernel_arg_address_qualifier.LOCAL
    assert kernel.get_arg_info(2, info.ACCESS_QUALIFIER) == cl.kernel_arg_access_qualifier.WRITE_ONLY


def test_the_translators_wrapper_and_record_of_types_are_understood():
    program = built(load(assemble(
        "%none = OpFunctionCall %void %body %place; %y = OpLoad %int %place", notes="""
        %types = OpString "kernel_arg_type.k.count_t*,"; OpDecorate %body LinkageAttributes "k" Export""",
        declarations="""%body = OpFunction %void None %kernel; %to = OpFunctionParameter %to_int; %only = OpLabel
        OpStore %to %n9; OpReturn; OpFunctionEnd""")))
    assert apply(program, [0]) == [9]
    assert cl.Kernel(program, "k").get_arg_info(0, cl.kernel_arg_info.TYPE_NAME) == "count_t*"


LIBRARY = """
    typedef struct { int a; float b; } Pair;
    constant int table[] = {5, 6};
    Pair swap(Pair pair, global int *count) { *count += 1; return (Pair){pair.b, pair.a}; }"""
CLIENT = """
    typedef struct { int a; float b; } Pair;
    extern constant int table[2];
    Pair swap(Pair pair, global int *count);
    kernel void k(global int *v) { Pair p = swap((Pair){v[0], table[v[1]]}, v + 1); v[0] = p.a * 100 + p.b; }"""


@pytest.mark.parametrize("spirv", [{LIBRARY}, {CLIENT}, {LIBRARY, CLIENT}], ids=["library", "client", "both"])
def test_modules_link_with_source(spirv):
    program = linked(*(load(compile_offline(each, "-O0")) if each in spirv else from_source(each)
                       for each in (LIBRARY, CLIENT)))
    assert launch(program, 1, 1, np.int32([7, 1]))[0].tolist() == [607, 2]


def test_modules_link_although_each_has_the_same_helper_of_clangs():
    sources = ["uint turn(uint x) { return x << 3 | x >> 29; }",
               "uint turn(uint x); kernel void k(global uint *v) { *v = turn(*v << 1 | *v >> 31); }"]
    program = linked(*(load(compile_offline(each, "-O2")) for each in sources))
    assert launch(program, 1, 1, np.uint32([0x80000001]))[0].tolist() == [0x18]


def test_structures_by_value_link_with_source():
    module = assemble(None, notes='OpDecorate %flip LinkageAttributes "flip" Export', declarations="""
        %pair = OpTypeStruct %int %int; %flipper = OpTypeFunction %pair %pair
        %flip = OpFunction %pair None %flipper; %given = OpFunctionParameter %pair; %only = OpLabel
        %a = OpCompositeExtract %int %given 0; %b = OpCompositeExtract %int %given 1
        %flipped = OpCompositeConstruct %pair %b %a; OpReturnValue %flipped; OpFunctionEnd""")
    program = linked(load(module), from_source("""
        typedef struct { int a, b; } Pair;
        Pair flip(Pair pair);
        kernel void k(global Pair *v) { *v = flip(*v); }"""))
    assert launch(program, 1, 1, np.int32([1, 2]))[0].tolist() == [2, 1]


def test_a_missing_import_is_named():
    program = load(compile_offline("int absent(void); kernel void k(global int *v) { *v = absent(); }", "-O0"))
    assert error_code(lambda: built(program)) == CODE.BUILD_PROGRAM_FAILURE
    assert "undefined function 'absent'" in log_of(program)
