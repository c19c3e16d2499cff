"""Draws Weft's settings, so that a run covers every executor, bundle, variant, optimisation and instruction set."""
import random
import re
import subprocess
from pathlib import Path

from .driver import Settings

BUNDLES = ("2x1x1", "2x2x4", "4x1x1", "4x1x2", "4x2x1", "4x2x2", "4x4x1", "8x1x1", "8x1x2", "8x1x4", "8x2x1", "8x2x2",
           "16x1x1", "16x1x2", "16x2x1", "32x1x1")
# Each kind of run, with its share of the kernels and the settings that it always has.
KINDS = {
    "chosen": (30, {"WEFT_SPECIALIZE": "eager"}),
    "bundle": (15, {"WEFT_SPECIALIZE": "eager"}),
    "disabled": (12, {"WEFT_SPECIALIZE": "eager"}),
    "quick": (20, {"WEFT_SPECIALIZE": "off"}),
    "scalar": (6, {"WEFT_SPECIALIZE": "eager", "WEFT_VECTORIZE": "0"}),
    "fiber": (14, {"WEFT_SPECIALIZE": "eager", "WEFT_EXECUTOR": "fiber"}),
    "thread": (3, {"WEFT_SPECIALIZE": "eager", "WEFT_EXECUTOR": "thread"}),
}


class Spread:
    """Asks a `weft` command which driver is its own, and which choices that has."""

    def __init__(self, weft: Path) -> None:
        def listed(pattern: str, *arguments: str) -> list[str]:
            text = subprocess.run([weft, *arguments], capture_output=True, text=True, check=True).stdout
            return list(re.findall(pattern, text))
        self.driver = listed(r"driver +(.+)", "info")[0]
        self.levels = listed(r"WEFT_CPU=(\S+)", "--help")[0].split("|")
        self.optimisations = listed(r"WEFT_DISABLE=any of (\S+)", "--help")[0].split(",")

    def draw(self, seed: int) -> tuple[str, Settings]:
        source = random.Random(f"settings {seed}")
        kind = source.choices(list(KINDS), [share for share, _ in KINDS.values()])[0]
        settings = dict(KINDS[kind][1], OCL_ICD_VENDORS=self.driver, WEFT_THREADS=source.choice("1112"))
        if source.random() < 0.35:
            settings["WEFT_CPU"] = source.choice(self.levels[:-1] or self.levels)
        if kind == "bundle":
            settings["WEFT_BUNDLE"] = source.choice(BUNDLES)
        if kind == "disabled":
            settings["WEFT_DISABLE"] = ",".join(source.sample(self.optimisations, source.randint(1, 4)))
        return kind, settings
