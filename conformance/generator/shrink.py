"""Cuts a failing case down to what makes it fail."""
import time
from collections.abc import Callable, Iterator
from dataclasses import replace

from .cases import Case, words
from .datatypes import ITEM
from .expressions import Expression, constant
from .launch import Launch
from .statements import Body, Statement, code_of, jumps_out


def simpler_expressions(expression: Expression) -> Iterator[Expression]:
    reads_memory = "[" in expression.template or "vload" in expression.template
    if expression.kind != ITEM and (expression.operands or reads_memory):
        yield constant(1, expression.kind)
    yield from (operand for operand in expression.operands if operand.kind == expression.kind)
    for index, operand in enumerate(expression.operands):
        for simpler in simpler_expressions(operand):
            yield expression.of(*expression.operands[:index], simpler, *expression.operands[index + 1:])


def simpler_statements(statement: Statement) -> Iterator[Body]:
    """Each is as free of races as `statement`: nothing uniform becomes varying."""
    for body in filter(None, statement.bodies):
        if {*words(code_of(body)), *(jump.target for jump in jumps_out(body))}.isdisjoint(statement.declares):
            yield body
    bodies, expressions = statement.bodies, statement.expressions
    for index, body in enumerate(bodies):
        for simpler_body in simpler_bodies(body):
            yield (replace(statement, bodies=(*bodies[:index], simpler_body, *bodies[index + 1:])),)
    for index, expression in enumerate(expressions):
        for simpler in simpler_expressions(expression):
            yield (statement.of(*expressions[:index], simpler, *expressions[index + 1:]),)


def simpler_bodies(body: Body) -> Iterator[Body]:
    for index in range(len(body)):
        yield body[:index] + body[index + 1:]
    for index, statement in enumerate(body):
        for simpler in simpler_statements(statement):
            yield body[:index] + simpler + body[index + 1:]


def simpler_launches(launch: Launch) -> Iterator[Launch]:
    """Ids only fall and groups keep their shape, so that every index stays in range."""
    if any(launch.offset):
        yield replace(launch, offset=(0, 0, 0))
    if launch.is_aliased:
        yield replace(launch, is_aliased=False)
    for axis, extent in enumerate(launch.group):
        if launch.size[axis] > extent:
            yield replace(launch, size=(*launch.size[:axis], extent, *launch.size[axis + 1:]))


def simpler_cases(case: Case) -> list[Case]:
    return [*(Case(body, case.launch) for body in simpler_bodies(case.body)),
            *(Case(case.body, launch) for launch in simpler_launches(case.launch))]


def shrink(case: Case, fails: Callable[[Case], bool], seconds: float) -> Case:
    """Goes round the candidates, resuming where the last one succeeded, until a whole round has none."""
    deadline = time.monotonic() + seconds
    candidates, position, refused = simpler_cases(case), 0, 0
    while refused < len(candidates) and time.monotonic() < deadline:
        position %= len(candidates)
        if fails(candidates[position]):
            case, refused = candidates[position], 0
            candidates = simpler_cases(case)
        else:
            position, refused = position + 1, refused + 1
    return case
