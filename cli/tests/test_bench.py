"""What `weft bench` does with its options, and with drivers and kernels that misbehave."""
import os
import pty
import shutil
import subprocess

import pytest

from bench.tests.command import DRIVER, ONLY_LOOP, WEFT, bench, weft

TRIAD = ("--filter", "^triad$")


def bench_triad_as(folder, body, *options):
    (folder / "triad.cl").write_text(
        "kernel void triad(global float* a, global float* b, global float* c, float scale) {"
        f"  int i = get_global_id(0); {body}"
        "}")
    return bench(folder, *ONLY_LOOP, "--kernels", folder, "--filter", "^(stencil|triad)$", *options)


def register(folder, name, library=DRIVER):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{name}.icd").write_text(f"{library}\n")


def test_list_prints_one_name_a_line_and_obeys_the_filter():
    assert weft("bench", "--list", "--filter", "^SGEMM").stdout == "sgemm-blocked\nsgemm-tiled\n"


def test_each_column_gets_its_figures(tmp_path):
    finished, cells = bench(tmp_path, "--filter", "^reduction$", "--details")
    assert list(cells) == [f"reduction/{name}" for name in ["thread", "fiber", "scalar", "loop"]]
    for cell in cells.values():
        assert min(cell["sample_seconds"]) <= cell["real_time"] / 1000 * (1 + 1e-9)
        assert min(cell["real_time"], cell["cpu_time"], cell["first_build_seconds"], cell["peak_memory_bytes"]) > 0
    # 256 threads cannot pass a barrier without being switched.
    assert cells["reduction/thread"]["context_switches"] > 256
    for heading in ["geometric mean", "Speed of loop relative to", "First build", "Peak memory", "Context switches"]:
        assert heading in finished.stdout
    assert (finished.returncode, finished.stderr) == (0, "")


def test_without_adds_a_column_that_lacks_the_optimisation(tmp_path, monkeypatch):
    monkeypatch.setenv("WEFT_SPECIALIZE", "eager")
    monkeypatch.setenv("WEFT_LOG", "explain")
    monkeypatch.setenv("WEFT_DISABLE", "merge-groups")
    finished, cells = bench(tmp_path, *TRIAD, "--executors", "none", "--without", "copies,copies")
    assert list(cells) == ["triad/loop", "triad/no copies"]
    assert finished.stderr.count("region 1") == 2 and finished.stderr.count("copies along x") == 1
    assert "merged" not in finished.stderr


def test_without_refuses_an_unknown_optimisation():
    finished = weft("bench", *TRIAD, *ONLY_LOOP, "--without", "copeis")
    assert finished.returncode == 2 and "copeis" in finished.stderr and "copies" in finished.stderr


def test_and_source_adds_a_column_that_gets_no_spirv(tmp_path):
    _, cells = bench(tmp_path, *TRIAD, *ONLY_LOOP, "--spirv", "false", "--and-source")
    assert {name: cell["outcome"] for name, cell in cells.items()} == {"triad/loop": "failed", "triad/source": "ok"}


@pytest.mark.parametrize("body, message", [
    ("a[i] = b[i] + scale * c[i] + (i == 77);", "the first result is wrong: 1 of 4096 elements differ; element 77"),
    ("a[i] = i == 5 ? NAN : b[i] + scale * c[i];", "element 5 is nan"),
    ("if (i > 0) a[i] = b[i] + scale * c[i];", "element 0 is -nan"),
    ("if (c[i] >= 0) a[i] = b[i] + scale * c[i]; c[i] = -1;", "the result is wrong after warming up"),
], ids=["one element", "NaN", "never written", "only right at first"])
def test_a_wrong_result_is_shown_and_never_timed(tmp_path, body, message):
    finished, cells = bench_triad_as(tmp_path, body)
    assert finished.returncode == 1
    assert "WRONG" in finished.stdout and message in finished.stdout
    assert cells["triad/loop"]["error_occurred"] and cells["triad/loop"]["real_time"] == 0


@pytest.mark.parametrize("body, message", [
    ("*(volatile global int*)(size_t)(8 + (scale < 0)) = 1;", "the process was ended by signal 11"),
    ("a[i] = undeclared;", "undeclared identifier"),
], ids=["crash", "build error"])
def test_a_failure_costs_one_cell(tmp_path, body, message):
    finished, cells = bench_triad_as(tmp_path, body)
    assert finished.returncode == 1
    assert message in cells["triad/loop"]["error_message"]
    assert cells["stencil/loop"]["outcome"] == "ok"


def test_a_cell_that_reaches_the_time_limit_says_so(tmp_path):
    finished, cells = bench_triad_as(tmp_path, "while (((volatile global float*)b)[i] >= 0) {}", "--time-limit", 1)
    assert cells["triad/loop"]["error_message"] == "stopped at the time limit of 1 s"
    assert "time limit" in finished.stdout
    assert finished.returncode == 0


def test_platforms_are_found_and_a_broken_one_is_left_out(tmp_path):
    register(tmp_path / "data/weft/peers/first/etc/OpenCL/vendors", "first")
    register(tmp_path / "vendors", "second")
    register(tmp_path / "vendors", "weft")
    register(tmp_path / "vendors", "broken", tmp_path / "nothing.so")
    finished, cells = bench(tmp_path, *TRIAD, "--executors", "loop")
    assert list(cells) == ["triad/loop", "triad/first", "triad/second"]
    assert "leaving out broken" in finished.stderr
    assert "best peer" in finished.stdout


def test_a_platform_is_chosen_by_name_or_by_folder(tmp_path):
    register(tmp_path / "vendors", "one")
    register(tmp_path / "vendors", "two")
    register(tmp_path / "some where", "two")
    _, cells = bench(tmp_path, *TRIAD, "--executors", "none", "--platforms", "two,some where")
    assert list(cells) == ["triad/two", "triad/two-2"]


def test_settings_reach_the_driver():
    finished = weft("bench", *TRIAD, *ONLY_LOOP, env={"WEFT_THREADS": "many"})
    assert finished.returncode == 2
    assert "WEFT_THREADS" in finished.stderr


def test_one_column_runs_in_process(tmp_path):
    _, cells = bench(tmp_path, "--filter", "^(scan|triad)$", *ONLY_LOOP, "--in-process")
    assert [cell["outcome"] for cell in cells.values()] == ["ok", "ok"]


def test_progress_is_shown_on_a_terminal():
    screen, terminal = pty.openpty()
    subprocess.run([WEFT, "bench", "--size", "small", *TRIAD, *ONLY_LOOP], stdout=subprocess.DEVNULL, stderr=terminal,
                   check=True)
    os.close(terminal)
    assert b"[1/1] triad" in os.read(screen, 4096)
    os.close(screen)


@pytest.mark.parametrize("arguments, message", [
    (["--filter", "("], "not a regular expression"),
    (["--filter", "no-such"], 'no workload matches "no-such"'),
    (["--executors", "warp"], "thread,fiber,scalar,loop"),
    (["--platforms", "no-such"], "neither a folder with .icd files nor one of: all, none"),
    (["--size", "huge"], "small,full"),
    (["--time-limit", "0"], "--time-limit"),
    (["--executors", "none"], "no executor and no platform"),
    (["--in-process"], "exactly one column"),
    (["--html", "missing/report.html"], "cannot write missing/report.html"),
    (["--json", "."], "cannot write .: Is a directory"),
])
def test_a_bad_option_is_refused_before_anything_runs(arguments, message):
    finished = weft("bench", *arguments)
    assert (finished.returncode, finished.stdout) == (2, "")
    assert message in finished.stderr


def test_a_copy_works_on_its_own_in_any_folder(tmp_path):
    prefix = tmp_path / "other place"
    (prefix / "bin").mkdir(parents=True)
    (prefix / "lib").mkdir()
    copy = shutil.copy(WEFT, prefix / "bin")
    arguments = ["bench", "--size", "small", *TRIAD, *ONLY_LOOP]
    assert "the driver is missing" in weft(*arguments, program=copy).stderr
    (prefix / "lib/libweft.so").symlink_to(DRIVER)
    assert weft(*arguments, program=copy).returncode == 0
