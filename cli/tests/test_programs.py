"""`weft run`, `weft compare`, `weft info` and `weft cache`, with a PyOpenCL program that knows nothing of Weft."""
import os
import re
import signal
import subprocess
import sys

import pytest

from bench.tests.command import DRIVER, WEFT, read_cells, weft

CLIENT = '''
import sys
import numpy as np
import pyopencl as cl

[platform] = cl.get_platforms()
devices = platform.get_devices(cl.device_type.GPU if "gpu" in sys.argv else cl.device_type.ALL)
if not devices:
    sys.exit("no device")
queue = cl.CommandQueue(cl.Context(devices))
program = cl.Program(queue.context, """
    kernel void start(global int* x) { x[get_global_id(0)] = 1; }
    kernel void twice(global int* x) { x[get_global_id(0)] *= 2; }""").build()
values = np.zeros(64, np.int32)
buffer = cl.Buffer(queue.context, cl.mem_flags.READ_WRITE, values.nbytes)
for kernel in [program.start] + 3 * [program.twice]:
    kernel(queue, (64,), (16,), buffer)
cl.enqueue_copy(queue, values, buffer)
print(platform.name, values.sum())
'''
PROGRAM = [sys.executable, "-c", CLIENT]


def test_run_shows_the_program_weft_alone():
    finished = weft("run", "--", *PROGRAM)
    assert (finished.returncode, finished.stdout, finished.stderr) == (0, "Weft 512\n", "")


def test_run_passes_on_arguments_input_settings_and_status():
    script = 'cat; printf "%s|" "$WEFT_EXECUTOR" "$WEFT_DEVICE_TYPE" "$@"; exit 42'
    finished = weft("run", "--executor", "Fiber", "--as-gpu", "--", "sh", "-c", script, "sh", "--help", "a b", "", "--",
                    "[x,y]", input="in|")
    assert (finished.returncode, finished.stdout) == (42, "in|fiber|gpu|--help|a b||--|[x,y]|")


@pytest.mark.parametrize("fallback, is_told, status", [
    ("pass", True, 0),
    ("os.abort()", True, -signal.SIGABRT),
    ("ctypes.string_at(0)", True, -signal.SIGSEGV),
    ("cl.Context(platform.get_devices())", False, 0),
    ("cl.Context(platform.get_devices()); os.abort()", False, -signal.SIGABRT),
])
def test_run_names_as_gpu_to_a_program_that_takes_nothing_else(fallback, is_told, status):
    finished = weft("run", "--", sys.executable, "-c", f"""import ctypes, os, pyopencl as cl
[platform] = cl.get_platforms()
if not platform.get_devices(cl.device_type.GPU): {fallback}""")
    assert ("--as-gpu" in finished.stderr, finished.returncode) == (is_told, status)


def test_run_passes_on_signals():
    with subprocess.Popen([WEFT, "run", "--", "sh", "-c", "echo up; exec sleep 60"], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.terminate()
        assert process.wait() == -signal.SIGTERM


@pytest.mark.parametrize("arguments, status, message", [
    (["run", "--", "no-such-program"], 127, "cannot run no-such-program"),
    (["run"], 2, "A program after -- is required"),
    (["compare", "--", "no-such-program"], 2, "cannot run no-such-program"),
    (["compare", "--"], 2, "A program after -- is required"),
    ([], 2, "Subcommands"),
])
def test_a_missing_program_is_named(arguments, status, message):
    finished = weft(*arguments)
    assert finished.returncode == status
    assert message in finished.stderr


def test_compare_counts_and_times_each_kernel(tmp_path):
    finished = weft("compare", "--as-gpu", "--json", "out.json", "--", *PROGRAM, "gpu")
    assert finished.returncode == 0, finished.stderr
    cells = read_cells(tmp_path / "out.json")
    for executor in ["thread", "fiber", "scalar", "loop"]:
        assert (cells[f"start/{executor}"]["launches"], cells[f"twice/{executor}"]["launches"]) == (1, 3)
        assert 0 < cells[f"twice/{executor}"]["real_time"] < cells[f"whole program/{executor}"]["real_time"]
    assert re.search(r"^twice( +[\d.]+x){3}$", finished.stdout, re.MULTILINE)
    assert finished.stderr.count("Weft 512") == 4


def test_compare_times_another_platform_through_the_loader(tmp_path):
    """The other platform is Weft again, kept from writing its own log of launches."""
    (tmp_path / "peer").mkdir()
    (tmp_path / "peer/twin.icd").write_text(f"{DRIVER}\n")
    hiding = "import os, pyopencl; log = os.environ.pop('WEFT_LAUNCH_LOG') if os.getenv('OPENCL_LAYERS') else None\n" \
             "pyopencl.get_platforms()[0].get_devices()\nif log: os.environ['WEFT_LAUNCH_LOG'] = log\n"
    finished = weft("compare", "--platforms", "peer", "--repeats", 2, "--json", "out.json", "--",
                    sys.executable, "-c", hiding + CLIENT)
    assert finished.returncode == 0, finished.stderr
    cells = read_cells(tmp_path / "out.json")
    assert {name.split("/")[1] for name in cells} == {"loop", "twin"}
    for column in ["loop", "twin"]:
        assert (cells[f"twice/{column}"]["launches"], len(cells[f"twice/{column}"]["sample_seconds"])) == (3, 2)
    assert re.search(r"^twice( +[\d.]+ \S+ ±\d+% \(3\)){2}$", finished.stdout, re.MULTILINE)


def test_compare_says_under_which_executor_the_program_failed(tmp_path):
    script = '"$@" && [ "$WEFT_EXECUTOR" = loop ] || exit 3'
    finished = weft("compare", "--executors", "fiber,loop", "--json", "out.json", "--",
                    "sh", "-c", script, "sh", *PROGRAM)
    assert finished.returncode == 1
    assert "whole program on fiber: the program exited with status 3" in finished.stdout
    cells = read_cells(tmp_path / "out.json")
    assert (cells["twice/fiber"]["outcome"], cells["twice/loop"]["outcome"]) == ("failed", "ok")


def test_compare_suggests_as_gpu_when_nothing_ran():
    finished = weft("compare", "--executors", "loop", "--", *PROGRAM, "gpu")
    assert finished.returncode == 1
    assert "launched no kernel on Weft. If it asks only for a GPU, add --as-gpu." in finished.stdout


def test_compare_stops_a_script_and_what_it_started_at_the_time_limit(tmp_path):
    script = "sleep 60 & echo $! >pid; wait"
    finished = weft("compare", "--executors", "loop", "--time-limit", 1, "--", "sh", "-c", script)
    assert "stopped at the time limit of 1 s" in finished.stdout
    assert not os.path.exists(f"/proc/{int((tmp_path / 'pid').read_text())}")


def test_compare_gives_each_run_the_whole_input_file(tmp_path):
    (tmp_path / "input").write_text("payload\n")
    with open(tmp_path / "input") as file:
        assert weft("compare", "--", "cat", stdin=file).stderr.count("payload") == 4


def test_info_gives_a_fix_that_works():
    finished = weft("info", env={"WEFT_THREADS": 3})
    assert re.search(r"compute units +3\n", finished.stdout)
    assert re.search(r"WEFT_THREADS +3\n", finished.stdout)
    assert re.search(r"WEFT_EXECUTOR +loop \(default\)", finished.stdout)
    assert "The loader does not see Weft" in finished.stdout
    fix = re.search(r"export .*", finished.stdout)[0]
    assert "The loader sees Weft" in subprocess.check_output(["sh", "-c", f'{fix}; "$0" info', WEFT], text=True)
    assert str(DRIVER) in finished.stdout


def test_info_names_a_wrong_setting():
    finished = weft("info", env={"WEFT_EXECUTOR": "warp"})
    assert finished.returncode == 1
    assert re.search(r"none .*WEFT_EXECUTOR.*fiber", finished.stdout)


def test_help_lists_the_settings():
    assert "WEFT_EXECUTOR=thread|fiber|loop" in weft("--help").stdout


def test_cache_shows_and_clears_what_a_program_left(tmp_path):
    cache = {"WEFT_CACHE": 1, "WEFT_CACHE_DIR": tmp_path / "kernels"}

    def entries(*options):
        return int(re.search(r"entries +(\d+)", weft("cache", *options, env=cache).stdout)[1])

    assert entries() == 0
    weft("run", "--", *PROGRAM, env=cache)
    assert entries() > 0
    assert entries("--clear") == 0
