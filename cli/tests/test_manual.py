"""The manual: its examples run, and what it names exists. docs/testing.md gives the conventions."""
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from bench.tests.command import WEFT, weft

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^(<!-- needs: [^\n]* -->\n)?```(\w*)\n(.*?)^```$", re.M | re.S)
# The blocks of this page are run on a suite that is built outside the repository.
PAGES_WITH_EXAMPLES = [page for page in PAGES if page.name != "conformance.md" and any(
    not needs and kind in ("sh", "console") for needs, kind, _ in BLOCK.findall(page.read_text()))]
MANUAL = "".join(page.read_text() for page in PAGES if page.name != "CHANGELOG.md")


def name_of(page):
    return str(page.relative_to(ROOT))


def shell(commands):
    finished = subprocess.run(["bash", "-euo", "pipefail", "-c", commands], stdin=subprocess.DEVNULL, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=300)
    assert finished.returncode == 0, f"{commands}\n{finished.stdout}"
    return finished.stdout


def shows(output, shown):
    def blurred(text):
        return " ".join(re.sub(r"\d+(\.\d+)?( (µs|ms|s)\b)?", "0", text).split())

    return re.search(".*".join(re.escape(blurred(part)) for part in shown.split("...")), blurred(output)) is not None


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """A scratch folder that looks like a built checkout, on a machine where Weft is installed."""
    for folder in ["compiler", "conformance", "examples"]:
        (tmp_path / folder).symlink_to(ROOT / folder)
    (tmp_path / "build").symlink_to(WEFT.parents[1])
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/python3").symlink_to(sys.executable)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)
    monkeypatch.setenv("OCL_ICD_VENDORS", str(WEFT.parents[1] / "etc/OpenCL/vendors"))
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    monkeypatch.delenv("WEFT_CACHE", raising=False)
    return tmp_path


@pytest.mark.parametrize("page", PAGES_WITH_EXAMPLES, ids=name_of)
def test_the_examples_run_and_print_what_is_shown(page, checkout):
    for needs, kind, text in BLOCK.findall(page.read_text()):
        if needs:
            continue
        if source := re.match(r"// (\w+\.cl)\n", text):
            (checkout / source[1]).write_text(text)
        elif kind == "sh":
            shell(text)
        elif kind == "console":
            for step in re.split(r"^\$ ", text.replace("\\\n", ""), flags=re.M)[1:]:
                command, shown = step.split("\n", 1)
                output = shell(command)
                assert shows(output, shown), f"{command}\n{output}"


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    broken = []
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", BLOCK.sub("", page.read_text())):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors_of(target)):
                broken.append(f"{name_of(page)}: {path}#{anchor}")
    assert broken == []


def test_the_files_that_it_names_exist():
    """A name may leave out compiler/ and the extension."""
    folders = {path.name: parent for parent in [ROOT / "compiler", ROOT] for path in parent.iterdir() if path.is_dir()}
    named = re.findall(r"`((\w+)/[\w/.*-]*)[` ]", MANUAL)
    assert [path for path, top in named
            if top in folders and top != "build" and not any(folders[top].glob(path.rstrip("/") + "*"))] == []


def test_the_options_that_it_shows_exist():
    uses = re.findall(r"\bweft (run|compare|bench|profile|check|explain|report|cache)\b((?:(?! -- )[^`\n])*)", MANUAL)
    helps = {command: weft(command, "--help").stdout.split() for command in {command for command, _ in uses}}
    assert [(command, option) for command, rest in uses for option in re.findall(r"--[a-z-]+", rest)
            if option not in helps[command]] == []


def test_it_has_every_setting_and_no_other():
    assert set(re.findall(r"\bWEFT_[A-Z_]+", MANUAL)) == set(re.findall(r"\bWEFT_[A-Z_]+", weft("--help").stdout))


def test_the_optimisations_that_it_lists_can_be_switched_off():
    table = (ROOT / "docs/internals/optimisations.md").read_text().split("## Settings")[0]
    names = re.findall(r"^\| `([a-z-]+)` ", table, re.M)
    assert names and weft("info", env={"WEFT_DISABLE": ",".join(names)}).returncode == 0
