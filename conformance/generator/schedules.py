"""Draws values of WEFT_SCHEDULE. Whatever a schedule says, the driver must give the right answer."""
import random

FLAG = ("0", "1")
BUNDLES = ("1x1x1", "2x1x1", "2x2x2", "4x1x1", "4x1x2", "4x2x1", "8x1x1", "8x1x2", "16x1x1")
KERNEL_FIELDS = {
    "inline": ("0", "0", "0", "300"),
    "merge": FLAG,
    "scalarize": FLAG,
    "sub-group-lanes": FLAG,
    "axes": ("xy", "xz", "yx", "yz", "zx", "zy"),
    "tile": ("1x1x1", "2x4x2", "16x2x1", "64x1x4", "1024x16x1"),
    "prefetch": ("0", "1", "64", "100000"),
    "interleave": FLAG,
}
PART_FIELDS: dict[str, dict[str, tuple[str, ...]]] = {
    "fixed": {"unroll": ("0", "0", "1")},
    "loop": {"strip": ("0", "1", "2", "3", "8"), "unroll": ("1", "2", "3", "4"), "prefetch": ("0", "1", "1000"),
             "split": FLAG, "flatten": ("0", "1", "1"), "words": FLAG, "keep": ("0", "1", "1"),
             "agree": ("0", "2", "64")},
    "graph": {"pack": FLAG},
    "region": {"bundle": BUNDLES, "remainder": ("1", "2", "4", "64"), "guesses": ("none", "ranges", "groups"),
               "skip": ("0", "1", "1000"), "unmasked": ("0", "100", "2000"), "call": FLAG,
               "batch": ("0", "1", "3"), "turn": ("0", "1", "1")},
}
# A field for all parts of a kind is drawn more often than one for the first, second or third.
PARTS = {"": 0.6, "1": 0.2, "2": 0.2, "3": 0.2}


def draw_schedule(source: random.Random) -> str:
    chances = [(name, values, 0.4) for name, values in KERNEL_FIELDS.items()]
    chances += [(f"{kind}{number}.{name}", values, chance) for kind, fields in PART_FIELDS.items()
                for number, chance in PARTS.items() for name, values in fields.items()]
    return " ".join(f"{name}={source.choice(values)}" for name, values, chance in chances if source.random() < chance)
