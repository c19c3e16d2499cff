"""Draws Weft's settings, so that a run covers every executor, variant, schedule, optimisation and instruction set."""
import random
import re
import subprocess

from .driver import Settings
from .schedules import draw_schedule

BUNDLES = ("2x1x1", "2x1x2", "2x2x1", "4x1x1", "4x1x2", "4x2x1", "8x1x1", "8x1x2", "8x2x1", "16x1x1")
# These take several times as long to compile.
LARGE_BUNDLES = ("2x2x4", "4x2x2", "4x4x1", "8x1x4", "8x2x2", "16x1x2", "16x2x1", "32x1x1")
# None of these may change a result.
BUILD_OPTIONS = ("-gline-tables-only", "-gline-tables-only", "-cl-std=CL2.0", "-cl-opt-disable -cl-kernel-arg-info")
# Each kind of run, with the settings that it always has.
KINDS = {
    "chosen": {"WEFT_SPECIALIZE": "eager"},
    "bundle": {"WEFT_SPECIALIZE": "eager"},
    "schedule": {"WEFT_SPECIALIZE": "eager"},
    "disabled": {"WEFT_SPECIALIZE": "eager"},
    "quick": {"WEFT_SPECIALIZE": "off"},
    "scalar": {"WEFT_SPECIALIZE": "eager", "WEFT_VECTORIZE": "0"},
    "fiber": {"WEFT_SPECIALIZE": "eager", "WEFT_EXECUTOR": "fiber"},
    "thread": {"WEFT_SPECIALIZE": "eager", "WEFT_EXECUTOR": "thread"},
}
# They take turns, so that a short run meets them all. Full variants get the most, since most passes run only there.
TURNS = ("chosen", "quick", "bundle", "schedule", "fiber", "disabled", "chosen", "scalar", "schedule", "chosen",
         "thread", "quick", "schedule", "disabled", "bundle", "chosen", "fiber", "quick", "schedule", "disabled",
         "chosen", "bundle", "schedule", "quick", "chosen", "disabled", "chosen", "scalar", "schedule", "chosen")


class Spread:
    """Asks a `weft` command which driver is its own, and which choices that has."""

    def __init__(self, weft: list[str]) -> None:
        def listed(pattern: str, *arguments: str) -> list[str]:
            text = subprocess.run([*weft, *arguments], capture_output=True, text=True, check=True).stdout
            return list(re.findall(pattern, text))
        self.driver = listed(r"driver +(.+)", "info")[0]
        self.levels = listed(r"WEFT_CPU=(\S+)", "--help")[0].split("|")
        self.optimisations = listed(r"WEFT_DISABLE=any of (\S+)", "--help")[0].split(",")

    def draw(self, seed: int) -> tuple[str, Settings]:
        source = random.Random(f"settings {seed}")
        kind = TURNS[seed % len(TURNS)]
        settings = dict(KINDS[kind], OCL_ICD_VENDORS=self.driver, WEFT_VERIFY="1", WEFT_THREADS=source.choice("1112"))
        if source.random() < 0.3:
            settings["WEFT_CPU"] = source.choice(self.levels[:-1] or self.levels)
        if kind == "bundle":
            settings["WEFT_BUNDLE"] = source.choice(LARGE_BUNDLES if source.random() < 0.25 else BUNDLES)
        if kind == "schedule":
            settings["WEFT_SCHEDULE"] = draw_schedule(source)
        if kind == "disabled":
            settings["WEFT_DISABLE"] = ",".join(source.sample(self.optimisations, source.randint(1, 8)))
        if source.random() < 0.2:  # `-g` would take a kernel from any other executor to this one.
            settings["PYOPENCL_BUILD_OPTIONS"] = "-g" if kind == "fiber" else source.choice(BUILD_OPTIONS)
        return kind, settings
