"""Draws what a kernel is about, its size and its launch."""
import math
import random

from .datatypes import Type
from .launch import Launch
from .machine import SUB_GROUP
from .values import number

GROUPS = ((1, 1, 1), (3, 1, 1), (7, 2, 1), (8, 4, 1), (8, 8, 1), (16, 4, 1), (16, 8, 1), (16, 16, 1), (2, 8, 2),
          (4, 4, 4), (1, 16, 1), (24, 1, 1), (32, 1, 1), (32, 2, 1), (37, 1, 1), (64, 1, 1), (64, 1, 1), (128, 1, 1))
# A group steps through a loop together only if its rows are this long.
WIDE_GROUPS = ((64, 1, 1), (64, 1, 1), (64, 2, 1), (64, 4, 1), (72, 1, 1), (128, 1, 1), (256, 1, 1))
# The rows of these are narrower than a sub-group.
NARROW_GROUPS = ((4, 16, 1), (4, 4, 1), (2, 8, 1), (7, 4, 1))
OFFSETS = (5, 250, (1 << 31) - 20, (1 << 32) - 20)
REALS = ("float",) * 5 + ("double", "half")
ELEMENTS = REALS * 2 + ("uchar", "uchar", "short", "ushort", "int", "int", "uint", "long", "ulong")
ODD_REALS = (0.0, 0.0, -0.0, -0.0, 1.0, -1.0, math.inf, -math.inf, math.nan, -math.nan)
WIDTHS = (1,) * 8 + (2, 2, 4, 3, 4, 8, 16)
# How many statements a kernel has besides its start and end. The time to compile it grows with them.
SIZES = (1, 1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 3, 4, 6)

# Each feature's probability, given another. It may have several chances.
FEATURES = (
    ("data", "", 0.38), ("grid", "data", 0.6), ("stencil", "grid", 0.4), ("maths", "data", 0.12),
    ("rows", "data", 0.22), ("sums", "data", 0.06), ("choices", "data", 0.12),
    ("groups", "", 0.5), ("barriers", "groups", 0.55), ("collectives", "groups", 0.22), ("votes", "groups", 0.18),
    ("warps", "groups", 0.1), ("chain", "", 0.035),
    ("jumps", "", 0.28), ("columns", "", 0.15), ("returns", "", 0.3), ("wrapping", "", 0.14),
    ("private", "", 0.12), ("volatile", "", 0.04), ("structs", "", 0.09), ("subscripts", "", 0.09),
    ("atomics", "", 0.12), ("locks", "", 0.06), ("walks", "", 0.1), ("pointers", "", 0.07), ("bounded", "", 0.07),
    ("pixels", "", 0.06), ("idioms", "", 0.12),
    ("volatile", "data", 0.04), ("walks", "barriers", 0.1), ("narrow", "collectives", 0.15),
    ("columns", "collectives", 0.3), ("columns", "votes", 0.2), ("columns", "warps", 0.4), ("columns", "locks", 0.2),
)
# The others are topics. Few of those at once keep a kernel cheap, and meet each other more often.
BACKGROUND = {"", "data", "grid", "stencil", "groups", "returns", "narrow"}
MOST_TOPICS = 3
# No work-item may return early from a kernel with one of these.
NEED_EVERYONE = {"collectives", "warps", "chain"}


def draw_features(source: random.Random) -> set[str]:
    features = {""}
    for name, needed, probability in FEATURES:
        if needed in features and source.random() < probability:
            features.add(name)
    topics = sorted(features - BACKGROUND)
    features -= set(source.sample(topics, max(0, len(topics) - MOST_TOPICS)))
    if "sums" in features:  # Dozens of clamped loads would take seconds to compile.
        features.discard("stencil")
    if features & NEED_EVERYONE:
        features.discard("returns")
    if "warps" in features:  # Lanes in lock step cannot wait for each other.
        features -= {"locks", "chain", "atomics"}
    return features


def draw_fuel(source: random.Random, features: set[str], launch: Launch) -> int:
    is_wide = "data" in features and launch.data.width > 4
    return source.choice(SIZES[:6] if is_wide else SIZES) + len(features & {"jumps", "columns"})


def draw_launch(source: random.Random, features: set[str]) -> Launch:
    is_grid, has_columns = "grid" in features, "columns" in features
    group = source.choice([group for group in GROUPS if group[2] == 1 or not is_grid])
    # Sub-groups that are not the lanes of a vector take many times as long to compile.
    keeps_sub_groups = not features.isdisjoint(("votes", "collectives")) and source.random() < 0.8
    if keeps_sub_groups:
        group = (-(-group[0] // SUB_GROUP) * SUB_GROUP, *group[1:])
    if has_columns and source.random() < 0.85:
        group = source.choice(WIDE_GROUPS)
    if "narrow" in features:
        group = source.choice(NARROW_GROUPS)
    elif "chain" in features and "groups" not in features:
        group = (1, 1, 1)
    is_flat = group[1] == 1 and source.random() < (0.3 if is_grid else 0.7)
    counts = [source.choice((1, 2, 3, 5)) * (20 if group[0] < 4 else 1), 1 if is_flat else source.choice((1, 2, 4, 5)),
              1 if is_flat or is_grid else source.choice((1, 1, 2))]
    while math.prod(counts) * math.prod(group) > (512 if has_columns else 1500):
        counts[counts.index(max(counts))] //= 2
    size = [extent * count for extent, count in zip(group, counts)]
    if source.random() < 0.12 and not keeps_sub_groups:
        size = [total - source.randrange(extent) * (total > extent) for total, extent in zip(size, group)]
    offsets = OFFSETS[:1] if is_grid or has_columns else OFFSETS
    offset = (source.choice(offsets), 3, 0) if source.random() < 0.2 else (0, 0, 0)
    scalars = {f"s{index}": number(source) for index in range(3)}
    for name, total in zip(("width", "height"), size):
        scalars[name] = max(1, total + source.choice((0, 0, 0, -1, -3, 2)))
    scalars["depth"] = source.choice((1, 4, 7, 16, 19, 32))
    scalars["row"] = source.choice((2, 3, 3, 4, 4, 5, 6, 8, 8, 12, 16, 19, 32))
    scalars["length"] = source.choice((17, 17, 18, 19, 20, 24, 25, 33, 66))
    scalars.update(pitch=source.choice((64, 100, 200)), zero=0, greatest=(1 << 31) - 1)
    reals = {name: source.choice(ODD_REALS) for name in ("p0", "p1")}
    if source.random() < 0.3:  # These make a NaN of their own when they are subtracted or divided.
        reals = dict.fromkeys(reals, source.choice((0.0, math.inf)))
    element = source.choice(REALS[-4:] if "choices" in features else ELEMENTS)
    is_tangled = not features.isdisjoint(("jumps", "columns", "votes", "warps"))
    data = Type(element, 1 if "rows" in features else source.choice(WIDTHS[:-4] if is_tangled else WIDTHS))
    return Launch(data, tuple(size), group, offset, scalars, reals, is_aliased=source.random() < 0.4)
