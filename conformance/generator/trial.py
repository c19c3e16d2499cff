"""Compares what a driver makes of a kernel with the kernel's own evaluation."""
import functools
from dataclasses import dataclass

import numpy as np

from .cases import Case, program
from .datatypes import Array
from .driver import Driver, Failure, Settings
from .launch import CHOSEN
from .shrink import shrink

# Shrinking may meet many kernels that hang, so each gets only this share of the usual time.
HASTE = 0.1


def differences(found: Array, expected: Array) -> Array:
    """The indices at which bits differ, but for those of a NaN or of padding."""
    if expected.dtype.names:
        return np.flatnonzero(found != expected)
    word = f"u{expected.itemsize}"
    return np.flatnonzero((found.view(word) != expected.view(word)) & ~(np.isnan(found) & np.isnan(expected)))


def symptom(mismatch: str) -> str:
    """Shrinking keeps to one, so as not to wander off to another fault."""
    return "wrong" if mismatch.endswith(" wrong)") else mismatch.partition(" ")[0]


@functools.cache
def scalar_driver(settings: tuple[tuple[str, str], ...], seconds: float) -> Driver:
    return Driver(dict(settings, WEFT_EXECUTOR="fiber", WEFT_SPECIALIZE="off", WEFT_THREADS="1"), seconds)


def reference_for(settings: Settings, seconds: float) -> Driver:
    """Scalar code that assumes nothing, for the same instruction set. It is kept, with what it has compiled."""
    shared = tuple((name, value) for name, value in settings.items() if name in ("OCL_ICD_VENDORS", "WEFT_CPU"))
    return scalar_driver(shared, seconds)


@dataclass
class Trial:
    driver: Driver
    reference: Driver  # for the bits that are the driver's choice

    def expected(self, case: Case) -> dict[str, Array]:
        expected = case.expected(self.reference.evaluate)
        if CHOSEN in case.parameters:
            expected[CHOSEN] = self.reference.run(program([case]), "k0", case.parameters, case.launch)[CHOSEN]
        return expected

    def mismatch(self, case: Case, source: str = "", name: str = "k0") -> str:
        """Describes the first wrong value, or is empty."""
        try:
            expected = self.expected(case)
        except Failure as failure:
            return f"{failure} in the scalar reference"
        try:
            found = self.driver.run(source or program([case]), name, case.parameters, case.launch)
        except Failure as failure:
            return str(failure)
        for buffer, values in expected.items():
            if (wrong := differences(found[buffer], values)).size:
                return f"{buffer}[{wrong[0]}] is {found[buffer][wrong[0]]}, not {values[wrong[0]]} ({wrong.size} wrong)"
        return ""

    def shrunk(self, case: Case, mismatch: str, seconds: float) -> str:
        usual = self.driver.seconds
        self.driver.seconds *= HASTE
        small = shrink(case, lambda smaller: symptom(self.mismatch(smaller)) == symptom(mismatch), seconds)
        self.driver.seconds = usual
        outcome = self.mismatch(small) or "it passes now"
        return f"// shrunk from {len(case.code)} to {len(small.code)} characters: {outcome}\n{small}"
