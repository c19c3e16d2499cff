"""Runs the `weft` that is first on the PATH, for the tests of bench/ and cli/."""
import json
import os
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import Any

WEFT = Path(shutil.which("weft") or "weft").resolve()
DRIVER = WEFT.parent.parent / "lib" / "libweft.so"
ONLY_LOOP = ("--executors", "loop", "--platforms", "none")

Cells = dict[str, dict[str, Any]]
Finished = subprocess.CompletedProcess[str]


def weft(*arguments: object, env: Mapping[str, object] | None = None, program: Path = WEFT, **options: Any) -> Finished:
    environment = os.environ | {name: str(value) for name, value in (env or {}).items()}
    return subprocess.run([program, *map(str, arguments)], env=environment, capture_output=True, text=True,
                          errors="replace", timeout=600, **options)


def read_cells(path: Path) -> Cells:
    """The entries of saved results by name, such as "triad/loop"."""
    return {entry["name"]: entry for entry in json.loads(path.read_text())["benchmarks"]}


def bench(folder: Path, *arguments: object, env: Mapping[str, object] | None = None) -> tuple[Finished, Cells]:
    """Runs `weft bench` at the small size."""
    saved = folder / "results.json"
    finished = weft("bench", "--size", "small", "--json", saved, *arguments, env=env)
    assert saved.exists(), finished.stderr
    return finished, read_cells(saved)
