"""Every workload is right on every executor, and would be caught if its kernel were slightly wrong."""
from pathlib import Path

import pytest

from bench.tests.command import ONLY_LOOP, bench, weft

KERNELS = Path(__file__).parent.parent / "workloads"
WORKLOADS = weft("bench", "--list").stdout.split()

# For each workload, a piece of its kernel file and a small mistake to put in its place.
MISTAKES = {
    "2mm": ("d[i * n + j] *= beta", "d[i * n + j] *= beta * 1.001f"),
    "affinity-propagation": ("if (i != k)", "if (i != k && i != n - 1)"),
    "atax": ("row < n; ++row", "row < n - 1; ++row"),
    "back-projection": ("left[lines.s3] -= 1", "left[lines.s3] += 1"),
    "bfs": ("edge = nodes[node].firstEdge;", "edge = nodes[node].firstEdge + (node == 0);"),
    "binomial-options": ("weightUp = chanceUp / growth", "weightUp = chanceUp / growth * 1.0001f"),
    "bitonic-rows": ("span > 0", "span > (run == 64)"),
    "black-scholes": ("1.781477937f", "1.781577937f"),
    "block-matching": ("column < BLOCK", "column < BLOCK - 1"),
    "coulomb": ("squared < cutoffSquared", "squared < cutoffSquared - 2.0f"),
    "dart-pipeline": ("< 1 << 30", "< 1 << 29"),
    "feistel": ("& 63]", "& 62]"),
    "fft": ("(float2)(M_SQRT1_2_F, -M_SQRT1_2_F)", "(float2)(0.707f, -0.707f)"),
    "gamblers-ruin": ("money < goal", "money <= goal"),
    "gaussian-direct": ("x = width - 1", "x = width - 2"),
    "gaussian-separable": ("max(x - RADIUS, 0)", "max(x - RADIUS, 1)"),
    "grayscale": ("0.114478f", "0.1144f"),
    "hash-join": ("(slot + 1)", "(slot + 2)"),
    "histogram": ("i < count", "i < count - 1"),
    "hotspot": ("x < side - 1 ? lx + 1", "x < side - 2 ? lx + 1"),
    "hough": ("angle < angles", "angle < angles - 1"),
    "image-warp": ("(float2)(x, y) + 0.5f", "(float2)(x, y) + 0.48f"),
    "k-means": ("cluster < clusters", "cluster < clusters - 1"),
    "lu": ("matrix[row * n + column] -= sum", "matrix[row * n + column] -= sum * 0.999f"),
    "mandelbrot": ("<= 4.0f", "<= 4.1f"),
    "mariani-silver": ("i < 4 * size", "i < size"),
    "md5": ("0xeb86d391u", "0xeb86d390u"),
    "median-filter": ("max(x - 1, 0)", "max(x - 1, 1)"),
    "molecular-dynamics": ("squared < cutoffSquared", "squared < cutoffSquared - 0.1f"),
    "monte-carlo": ("path < paths;", "path < paths - 1;"),
    "mri-q": ("2.0f * M_PI_F", "6.283f"),
    "n-body": ("+ softening", "+ softening * 1.01f"),
    "needleman-wunsch": ("step >= 0", "step > 0"),
    "pathfinder": ("x > 0 ? lid - 1", "x > 200 ? lid - 1"),
    "quantised-dense": ("a.w * w.w", "a.w * w.z"),
    "radix-sort": ("tile[rank.w] = four.w", "tile[rank.w] = four.w | (lid == 9) << 8"),
    "range-count": ("2 * node + 2", "2 * node + 2 - (node == 5)"),
    "ray-tracer": ("BOUNCES 3", "BOUNCES 2"),
    "reduction": ("i < count", "i < count - 1"),
    "scan": ("lid == GROUP - 1", "lid == GROUP - 2"),
    "sgemm-blocked": ("alpha * sums[i]", "alpha * sums[i] * 1.0001f"),
    "sgemm-tiled": ("beta * c[", "beta * 1.002f * c["),
    "spmv": ("k < length", "k < min(length, 49)"),
    "srad": ("laplacian / 16.0f", "laplacian / 15.0f"),
    "stencil": ("x >= nx - 1", "x >= nx - 2"),
    "tensor-permute": ("axis >= 0", "axis > 0"),
    "time-warping": ("diagonal = above;", "diagonal = above + (j == 9);"),
    "triad": ("scale * c[i]", "scale * 1.00001f * c[i]"),
    "tridiagonal": ("row >= 0", "row > 0"),
    "yuv-to-rgb": ("409 * v", "408 * v"),
}


# A small run is over before a kernel is specialised in the background, so one pass asks for that at once.
@pytest.mark.parametrize("executor, specialize", [("thread", ""), ("fiber", ""), ("loop", ""), ("loop", "eager")])
def test_every_workload_is_right(executor, specialize, tmp_path):
    finished, cells = bench(tmp_path, "--executors", executor, "--platforms", "none",
                            env={"WEFT_SPECIALIZE": specialize})
    assert len(WORKLOADS) >= 35
    assert {name: cell.get("error_message") for name, cell in cells.items() if cell["outcome"] != "ok"} == {}
    assert list(cells) == [f"{workload}/{executor}" for workload in WORKLOADS]
    assert finished.returncode == 0


def test_every_workload_catches_a_small_mistake(tmp_path):
    assert sorted(MISTAKES) == sorted(WORKLOADS)
    for workload, (right, wrong) in MISTAKES.items():
        name = workload.replace("-", "_") + ".cl"
        source = (KERNELS / name).read_text()
        assert source.count(right) == 1, workload
        (tmp_path / name).write_text(source.replace(right, wrong))
    _, cells = bench(tmp_path, "--executors", "fiber", "--platforms", "none", "--kernels", tmp_path)
    assert {cell["row"]: cell["outcome"] for cell in cells.values()} == dict.fromkeys(WORKLOADS, "wrong")


def test_yardsticks_are_right_and_the_roofline_is_measured(tmp_path):
    names = ["gaussian-direct", "mandelbrot", "n-body", "reduction", "sgemm-tiled"]
    finished, cells = bench(tmp_path, *ONLY_LOOP, "--limits", "--filter", "|".join([*names, "triad"]))
    assert [cell["row"] for cell in cells.values() if cell["column"] == "by hand" and cell["outcome"] == "ok"] == names
    assert "triad/by hand" not in cells
    assert "loop against the roofline of" in finished.stdout


def test_sweeps_and_overheads_fill_their_cells(tmp_path):
    finished, cells = bench(tmp_path, *ONLY_LOOP, "--sweep", "--overheads", "--filter", "triad")
    assert finished.returncode == 0, finished.stdout
    assert {cell["row"] for cell in cells.values() if cell["section"] == "sweep" and cell["outcome"] == "ok"} == {
        "sweep-barriers", "sweep-group-size", "sweep-work", "sweep-workers"}
    for probe in ["launch-latency", "launch-stream", "list-platforms", "build-calls/1500"]:
        assert cells[f"{probe}/loop"]["real_time"] > 0
    for probe in ["pipeline-in-order", "pipeline-out-of-order"]:
        cell = cells[f"{probe}/loop"]
        assert cell["outcome"] == "ok" or cell["error_message"] == "the device cannot be split in two"
    assert cells["triad/loop"]["cached_build_seconds"] > 0
