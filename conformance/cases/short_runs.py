"""What one process leaves in the cache for the next, and programs that time their own kernels."""
import functools
import os
import subprocess
from pathlib import Path

from .isolation import case
from .kit import (SPIN, bind, build, configure, download, exit_like_c, in_children, launch, logged, numbers, require,
                  run, same, u32, upload)
from .variants import spun

# It takes far longer to compile in full than any of these runs lasts.
LONG = "kernel void k(global uint *v, uint n) { uint x = v[GID];" + "".join(
    f"x = x * 3 + v[(x >> {i % 20}) % n] / (x | 1);" for i in range(80)) + "v[n + GID] = x; }"


def run_briefly(source: str, n: int) -> None:
    configure(log="builds,launches", cache=1, cache_dir="cache", tune=0)
    values = upload(numbers(2 * 4096))
    kernel = bind(build(source), values, u32(n))
    for _ in range(8):
        launch(kernel, 4096, 64).wait()
    exit_like_c()


def in_a_new_process(source: str, n: int) -> list[str]:
    """Returns what it logged of its launches."""
    before = len(logged("ran k"))
    in_children(functools.partial(run_briefly, source, n))
    return logged("ran k")[before:]


def tune_cache() -> str:
    configure(cache=1, cache_dir="cache")
    weft = Path(os.environ["OCL_ICD_VENDORS"]).parents[2] / "bin" / "weft"
    return subprocess.run([weft, "cache", "--tune"], capture_output=True, text=True, check=True).stdout


@case
def short_runs_come_to_the_full_variant() -> None:
    require("quick" in in_a_new_process(LONG, 4096)[0], "the first run did not start quick")
    require(any("full" in in_a_new_process(LONG, 4096)[0] for _ in range(60)), "no run started in a full variant")


@case
def tuning_the_cache_finishes_what_runs_left() -> None:
    in_a_new_process(LONG, 4096)
    for count in 1, 0:
        said = tune_cache()
        require(f"tuned    {count}" in said, f"it said {said}")
    require(all("full" in line for line in in_a_new_process(LONG, 4096)), f"it said {logged()}")


@case
def value_that_differs_between_runs_is_not_assumed() -> None:
    in_a_new_process(LONG, 4096)
    in_a_new_process(LONG, 4095)
    tune_cache()
    require(all("full" in line for line in in_a_new_process(LONG, 4094)), f"it said {logged()}")


@case
def candidates_of_an_autotuner_run_in_full_variants() -> None:
    configure(log="launches")
    want = numbers(64)
    values = upload(want)
    for candidate in range(5):
        launch(bind(build(SPIN, f"-D n=n{candidate}"), values, u32(3)), 64, 16).wait()
        want = spun(want, 3)
    same(download(values), want)
    require(["full" in line for line in logged("ran k")] == [False, False, True, True, True], f"it said {logged()}")
    run(SPIN, 64, 16, want, u32(3))
    require("quick" in logged("ran k")[-1], "a kernel on other buffers was taken for a candidate")
