"""Pipes and device-side enqueue."""
import numpy as np
import pyopencl as cl
import pytest

from conformance.cases.kit import built, context
from conformance.spirv.kit import apply, assemble, compile_offline, launch, load


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_packets_pass_through_a_pipe(level):
    writer = """kernel void k(write_only pipe int to) {
        int own = 3 * get_global_id(0);
        reserve_id_t room = work_group_reserve_write_pipe(to, 8);
        if (is_valid_reserve_id(room)) {
          write_pipe(to, room, get_local_id(0), &own);
          work_group_commit_write_pipe(to, room);
        }
    }"""
    reader = """kernel void k(read_only pipe int from, global int* got) {
        int own;
        got[get_global_id(0)] = read_pipe(from, &own) == 0 ? own : -(int)get_pipe_max_packets(from);
    }"""
    pipe = cl.Pipe(context(), 0, 4, 30, ())
    launch(built(load(compile_offline(writer, level))), 24, 8, pipe)
    [got] = launch(built(load(compile_offline(reader, level))), 26, None, pipe, np.zeros(26, np.int32))
    assert sorted(got) == [-30, -30, *range(0, 72, 3)]


def test_children_run_in_the_order_of_their_events():
    flags = cl.command_queue_properties
    queue = cl.CommandQueue(context(), properties=flags.ON_DEVICE | flags.ON_DEVICE_DEFAULT
                            | flags.OUT_OF_ORDER_EXEC_MODE_ENABLE)
    module = assemble("""%literal = OpVariable %to_own Function; %done = OpVariable %to_event Function
        OpStore %literal %place; %bytes = OpBitcast %to_char %literal
        %one = OpUConvert %long %n1; %zero = OpUConvert %long %n0; %range = OpBuildNDRange %ndrange %one %zero %zero
        %queue = OpGetDefaultQueue %queue_t
        %a = OpEnqueueKernel %int %queue %n1 %range %n0 %no_event %done %triple %bytes %n8 %n8
        %b = OpEnqueueKernel %int %queue %n1 %range %n1 %done %no_event %add %bytes %n8 %n8 %n4
        %event = OpLoad %event_t %done; OpReleaseEvent %event
        %codes = OpIAdd %int %a %b; %y = OpIAdd %int %x %codes""", declarations="""
        %queue_t = OpTypeQueue; %event_t = OpTypeDeviceEvent; %to_event = OpTypePointer Function %event_t
        %no_event = OpConstantNull %to_event; %to_own = OpTypePointer Function %to_int
        %to_char = OpTypePointer Function %char; %to_local = OpTypePointer Workgroup %int
        %sizes = OpTypeArray %long %n3; %ndrange = OpTypeStruct %int %sizes %sizes %sizes
        %any = OpTypePointer Generic %to_int
        %plain = OpTypeFunction %void %any; %with_local = OpTypeFunction %void %any %to_local
        %triple = OpFunction %void None %plain; %p = OpFunctionParameter %any; %l1 = OpLabel
        %q = OpLoad %to_int %p; %old = OpLoad %int %q; %new = OpIMul %int %old %n3; OpStore %q %new
        OpReturn; OpFunctionEnd
        %add = OpFunction %void None %with_local; %r = OpFunctionParameter %any; %s = OpFunctionParameter %to_local
        %l2 = OpLabel; %t = OpLoad %to_int %r; OpStore %s %n1; %u = OpLoad %int %t; %v = OpLoad %int %s
        %w = OpIAdd %int %u %v; OpStore %t %w; OpReturn; OpFunctionEnd""")
    assert apply(module, range(20)) == [3 * each + 1 for each in range(20)]
    del queue
