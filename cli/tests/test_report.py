"""The figures and the formats, from saved results."""
import csv
import json
import re
from xml.etree import ElementTree

import pytest

from bench.tests.command import weft

AWKWARD = '=cmd|"a",</script><img src=x onerror=alert(1)>&é'


def lines_of(text):
    return [re.split(r" {2,}", line) for line in text.splitlines()]


def test_medians_ratios_and_means(saved):
    lines = lines_of(weft("report", saved).stdout)
    assert ["first", "time limit", "2.00 ms ±25%", "4.00 ms", "16.0 ms"] in lines
    assert ["geometric mean", "1.00 s (of 1)", "4.00 ms", "16.0 ms", "8.00 ms"] in lines
    assert ["first", "-", "2.00x", "8.00x", "2.00x"] in lines
    assert ["geometric mean", "125x (of 1)", "4.00x", "2.00x", "1.00x"] in lines
    assert ["first", "50.0", "5.0", "arithmetic", "50%"] in lines
    assert ["Weft (loop) is 1.00x as fast as the best peer on each, by geometric mean over 2 workloads; "
            "it is slower on 1."] in lines
    assert ["pocl failed or was wrong on: sweep-work/16."] in lines


def test_json_reads_back_unchanged(saved):
    first = weft("report", saved, "--details", "--json", "again.json")
    assert weft("report", "again.json", "--details").stdout == first.stdout


def test_json_has_the_fields_of_google_benchmark(saved, tmp_path):
    weft("report", saved, "--json", "again.json")
    results = json.loads((tmp_path / "again.json").read_text())
    assert {"date", "num_cpus", "mhz_per_cpu", "caches", "library_build_type"} <= results["context"].keys()
    assert results["context"]["num_cpus"] == 77
    expected = {"name": "first/loop", "run_name": "first/loop", "run_type": "iteration", "iterations": 3,
                "real_time": 2, "time_unit": "ms"}
    assert expected.items() <= results["benchmarks"][1].items()


def test_csv_keeps_names_as_text(saved, tmp_path):
    weft("report", saved, "--csv", "out.csv")
    with open(tmp_path / "out.csv", newline="", encoding="utf-8") as file:
        rows = {(row["name"], row["column"]): row for row in csv.DictReader(file)}
    assert float(rows["'" + AWKWARD, "loop"]["seconds"]) == 0.008
    assert (rows["first", "thread"]["outcome"], rows["first", "thread"]["seconds"]) == ("time limit", "")


def test_markdown_keeps_names_as_text(saved, tmp_path):
    weft("report", saved, "--markdown", "out.md")
    assert r'| =cmd\|"a",\</script>\<img src=x onerror=alert(1)>\&é | 1.00 s |' in (tmp_path / "out.md").read_text()


def test_svg_is_well_formed_and_shows_each_ratio(saved, tmp_path):
    weft("report", saved, "--svg", "out.svg")
    texts = {element.text for element in ElementTree.parse(tmp_path / "out.svg").iterfind(".//{*}text")}
    assert {"best peer", "intel", "4.00x slower", AWKWARD, "0.50x"} <= texts


def test_the_longest_bar_of_the_svg_is_the_fastest_and_names_weft(saved, tmp_path):
    weft("report", saved, "--svg", "out.svg")
    parts = list(ElementTree.parse(tmp_path / "out.svg").getroot())
    lengths = {label.text: float(bar.get("width", 0)) for label, bar in zip(parts, parts[1:])}
    assert lengths["Weft (loop)"] == pytest.approx(4 * lengths["intel"], abs=1)
    assert lengths["intel"] > lengths["Weft (thread)"] > 0


@pytest.mark.parametrize("text, message", [
    ("", "parse error"),
    ('{"context": {}, "benchmarks": []}', "'weft' not found"),
    ('{"context": {"weft": {"format": 2}}}', "later release"),
])
def test_other_files_are_refused(tmp_path, text, message):
    (tmp_path / "other.json").write_text(text)
    finished = weft("report", "other.json")
    assert finished.returncode == 2
    assert "other.json holds no results" in finished.stderr and message in finished.stderr


@pytest.mark.parametrize("key, value, reason", [
    ("cpu_time", None, "type must be number, but is null"),
    ("outcome", "fine", '"fine" is unknown'),
    ("per_family_instance_index", 99, "there are only 4 columns"),
])
def test_an_error_names_the_row_and_the_key(saved, tmp_path, key, value, reason):
    results = json.loads(saved.read_text())
    results["benchmarks"][1] |= {"name": "first/loop", key: value}
    (tmp_path / "damaged.json").write_text(json.dumps(results))
    assert f'in row 2 (first/loop), key "{key}": {reason}' in weft("report", "damaged.json").stderr


def test_a_file_that_cannot_be_written_loses_nothing_else(saved, tmp_path):
    finished = weft("report", saved, "--json", "missing/out.json", "--csv", "out.csv")
    assert finished.returncode == 2
    assert "cannot write missing/out.json" in finished.stderr
    assert "geometric mean" in finished.stdout and (tmp_path / "out.csv").exists()
