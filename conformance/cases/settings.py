"""The WEFT_ settings, and the files that they name."""
import collections
import functools
import json
import os
import stat
from pathlib import Path

import pyopencl as cl

from .isolation import case
from .kit import (CODE, STEP, bind, build, check_step, configure, context, device, download, error_code, exit_like_c,
                  in_children, launch, logged, numbers, queue, require, same, thread_facts, u32, upload)


@case
def wrong_value_gives_one_line_and_no_device() -> None:
    def check(name: str, value: str, valid: str) -> None:
        configure(**{name: value})
        require(not cl.get_platforms()[0].get_devices(), "there is a device")
        lines = logged(f"WEFT_{name.upper()}={value} ")
        require(len(lines) == 1 and valid in lines[0], f"it said {lines}")
    for wrong in [("executor", "fibre", "thread|fiber|loop"), ("threads", "0", "1.."), ("threads", "-2", "1.."),
                  ("threads", "2x", "1.."), ("threads", "4294967298", "1.."), ("vectorize", "yes", "0|1"),
                  ("log", "errors,all", "builds"), ("bundle", "8x3x1", "powers of two")]:
        in_children(functools.partial(check, *wrong))


@case
def values_as_people_type_them() -> None:
    configure(executor="Fiber", threads=" 3\r", specialize="", log="ERRORS, Builds,")
    check_step()
    require(device().max_compute_units == 3, "the number of threads was not taken")
    require(logged("variant of k"), "the log's topics were not taken")


@case
def native_vector_width_is_what_one_work_item_has() -> None:
    def check(is_one: bool, **chosen: str) -> None:
        configure(**chosen)
        width = device().native_vector_width_int
        require(width == 1 if is_one else width >= 4, f"it is {width} with {chosen}")
    in_children(functools.partial(check, True, executor="loop", vectorize="1"))
    in_children(functools.partial(check, False, executor="loop", vectorize="0"))
    in_children(functools.partial(check, False, executor="fiber"))


@case
def silent_unless_asked() -> None:
    check_step()
    error_code(lambda: build("kernel void k() { mistake }"))
    error_code(lambda: launch(bind(build(STEP)), 1))
    require(not logged(), f"it said {logged()}")


@case
def log_names_the_cause_of_an_error() -> None:
    configure(log="errors")
    require(error_code(lambda: launch(bind(build(STEP), None), 1)) == CODE.INVALID_KERNEL_ARGS, "no error")
    require(logged("clEnqueueNDRangeKernel: argument 1 (n) of k has not been set"), f"it said {logged()}")


@case
def workers_follow_the_affinity_mask() -> None:
    last = max(os.sched_getaffinity(0))
    os.sched_setaffinity(0, {last})
    require(device().max_compute_units == 1, f"{device().max_compute_units} compute units")
    check_step()
    require({facts["Cpus_allowed_list"] for facts in thread_facts("weft-")} <= {str(last)}, "a thread left the mask")


@case
def device_poses_as_gpu() -> None:
    configure(device_type="gpu")
    platform = cl.get_platforms()[0]
    require(platform.get_devices(cl.device_type.GPU) and not platform.get_devices(cl.device_type.CPU), "wrong type")
    check_step()


@case
def devices_share_out_the_workers() -> None:
    configure(devices=3, threads=7)
    devices = cl.get_platforms()[0].get_devices()
    require([each.max_compute_units for each in devices] == [2, 2, 3], "the workers are not shared out")
    shared = cl.Context(devices)
    v = numbers(4096)
    buffer = cl.Buffer(shared, cl.mem_flags.USE_HOST_PTR, hostbuf=v)
    want = ((v * 3 + 1) * 3 + 1) * 3 + 1
    kernel = bind(cl.Program(shared, STEP.replace("GID", "get_global_id(0)")).build(), buffer, u32(1))
    after: list[cl.Event] = []
    for each in devices:
        after = [launch(kernel, v.size, on=cl.CommandQueue(shared, each), wait_for=after)]
    after[0].wait()
    same(v, want)


@case
def launch_log_adds_up_over_processes() -> None:
    """Nothing is released, and there are more launches than are written one by one."""
    configure(launch_log="launch log")

    def work() -> None:
        buffer = upload(numbers(8))
        kernel = bind(build(STEP), buffer, u32(1))
        for _ in range(500):
            launch(kernel, 8)
        queue().finish()
        exit_like_c()
    in_children(work, work, work)
    launches: collections.Counter[str] = collections.Counter()
    for name, count, nanoseconds in (line.split("\t") for line in Path("launch log").read_text().splitlines()):
        require(int(nanoseconds) > 0, "a launch took no time")
        launches[name] += int(count)
    require(launches == {"k": 1500}, f"it has {launches}")


@case
def trace_shows_compiles_and_commands() -> None:
    configure(trace="trace.json")
    Path("trace.json").write_text("left from an earlier run " * 1000)
    check_step()
    cl.enqueue_migrate_mem_objects(queue(), [cl.Buffer(context(), cl.mem_flags.READ_WRITE, 4)]).wait()
    spans = [(span["cat"], span["name"].split(" local=")[0])
             for span in json.loads(Path("trace.json").read_text()) if span["dur"] > 0]
    require(spans == [("compile", "build"), ("compile", "quick variant of k"), ("command", "k"), ("command", "copy")],
            f"it has {spans}")


def cache_files() -> list[Path]:
    return [path for path in Path("my cache").rglob("*") if path.is_file()]


@case
def second_run_compiles_nothing() -> None:
    configure(cache_dir="my cache/deeper", log="builds")
    in_children(check_step)
    require(not logged("from the cache"), "the first run found something")
    check_step()
    require(len(logged("from the cache")) == 2 and len(logged()) == 4, f"it said {logged()}")
    modes = {stat.S_IMODE(path.stat().st_mode) for path in Path("my cache").rglob("*")}
    require(modes == {0o700, 0o600}, f"others may use the cache: {modes}")


@case
def cache_key_covers_the_settings() -> None:
    configure(cache_dir="my cache", log="builds")

    def check(name: str, value: str) -> None:
        configure(**{name: value})
        check_step()
    for name, value in [("executor", "loop"), ("executor", "fiber"), ("executor", "thread"), ("vectorize", "0"),
                        ("bundle", "4x1x1")]:
        in_children(functools.partial(check, name, value))
    require(not logged("variant of k from the cache"), "code was reused under other settings")


@case
def an_edit_spares_the_other_kernels_the_code_generator() -> None:
    configure(cache_dir="my cache", log="builds", specialize="off")
    for value in 5, 6:
        program = build(f"""kernel void edited(global uint* out) {{ out[0] = {value}; }}
                            kernel void same(global uint* out) {{ out[1] = 7; }}""")
        out = upload(numbers(2))
        for name in "edited", "same":
            launch(bind(program, out, name=name), 1)
        require(list(download(out)) == [value, 7], f"it gave {download(out)}")
    require(len(logged("machine code of same from the cache")) == len(logged("from the cache")) == 1,
            f"it said {logged()}")


@case
def damaged_cache_entries_are_not_used() -> None:
    configure(cache_dir="my cache", log="builds")
    in_children(check_step)
    require(len(cache_files()) == 3, "nothing was cached")
    for path in cache_files():
        content = bytearray(path.read_bytes())
        content[len(content) // 2] ^= 1
        path.write_bytes(content)
    check_step()
    require(not logged("from the cache"), "a damaged entry was used")


@case
def cache_drops_the_oldest_entries() -> None:
    configure(cache_dir="my cache")
    in_children(check_step)
    entry = cache_files()[0]
    old, foreign = entry.with_name("0" * 32), entry.with_name("notes.txt")
    for path in old, foreign:
        path.touch()
        os.truncate(path, 1 << 30)
    for path in set(cache_files()) - {old, foreign}:
        path.unlink()
    check_step()
    require(entry.exists() and not old.exists() and foreign.exists(), f"it holds {cache_files()}")


@case
def cache_can_be_turned_off() -> None:
    configure(cache=0, cache_dir="my cache")
    check_step()
    require(not Path("my cache").exists(), "something was written")


@case
def sixty_four_workers() -> None:
    configure(threads=64)
    total = upload(numbers(1, below=1))
    kernel = bind(build("""kernel void k(volatile global uint *arrived, uint everyone) {
        atomic_inc(arrived);
        while (atomic_or(arrived, 0) < everyone) {}
    }"""), total, u32(64))
    launch(kernel, 64, 1)
    kernel.set_arg(1, u32(0))
    unordered = cl.CommandQueue(context(), properties=cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE)
    queue().finish()
    for groups in range(1, 300):
        launch(kernel, 5 * groups, 5, on=unordered)
    unordered.finish()
    same(download(total), 64 + 5 * sum(range(300)))
