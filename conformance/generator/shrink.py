"""Cuts a failing case down to what makes it fail."""
from collections.abc import Callable, Iterator
from dataclasses import replace

from .expressions import Expression, constant
from .kernels import Case
from .statements import Body, Statement


def simpler_expressions(expression: Expression) -> Iterator[Expression]:
    if expression.operands:
        yield constant(1)
    yield from expression.operands
    for index, operand in enumerate(expression.operands):
        for simpler in simpler_expressions(operand):
            yield expression.of(*expression.operands[:index], simpler, *expression.operands[index + 1:])


def simpler_statements(statement: Statement) -> Iterator[Body]:
    """Each is as free of races as `statement`: nothing uniform becomes varying."""
    yield ()
    if not statement.is_loop:
        yield from statement.bodies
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
        for simpler in filter(None, simpler_statements(statement)):
            yield body[:index] + simpler + body[index + 1:]


def shrink(case: Case, fails: Callable[[Case], bool]) -> Case:
    while simpler := next(filter(fails, (replace(case, body=body) for body in simpler_bodies(case.body))), None):
        case = simpler
    return case
