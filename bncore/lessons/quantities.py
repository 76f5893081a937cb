"""The expressions by which a lesson asks the engine for a number, such as `1 / P(A=yes)`."""

from __future__ import annotations

import ast
import math
import operator
import re
from collections.abc import Callable, Mapping

from bncore.analysis.joint import ask
from bncore.errors import Error
from bncore.exact import Engine
from bncore.lessons.lesson import Figure
from bncore.network import Network
from bncore.text import QUOTED, split_outside, suggest, unquote
from bncore.working import Plan, Question
from bncore.working.orders import plan_order
from bncore.working.terms import count_terms

FORMS = ("chance", "decimal", "whole")

_LONGEST = 500
_NAME = re.compile(r"(?<![\w.])[^\W\d]\w*")
_ELSEWHERE = re.compile(r"\s*@\s*([\w./-]+)")
_FORM = re.compile(r"(.*\S)\s+as\s+(\w+)", re.DOTALL)
_OPERATORS: Mapping[type[ast.operator], Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
}


def _question(network: Network, inside: str) -> tuple[Question, list[str]]:
    """`Node | findings | order`, of which the last two may be left out."""
    node, findings, order, *more = *split_outside(inside, "|"), "", ""
    if any(more):
        raise Error("write (Node | findings | order)")
    return Question(network, unquote(node), findings), network.find_all(order.strip())


def _plan(network: Network, inside: str) -> Plan:
    plan = plan_order(*_question(network, inside))
    if not plan.complete:
        raise Error("this order is too costly even to count")
    return plan


def _worlds(network: Network) -> float:
    return math.prod(map(float, network.sizes))


_COUNTS: Mapping[str, Callable[[Network, str], float]] = {
    "nodes": lambda network, _: len(network),
    "arrows": lambda network, _: network.arrows,
    "worlds": lambda network, _: _worlds(network),
    "joint_parameters": lambda network, _: _worlds(network) - 1,
    "parameters": lambda network, node: (
        (network.find(unquote(node)) if node else network).parameters
    ),
    "rows": lambda network, node: network.find(unquote(node)).row_count,
    "terms": lambda network, inside: count_terms(_question(network, inside)[0]),
    "largest_factor": lambda network, inside: _plan(network, inside).largest,
    "operations": lambda network, inside: _plan(network, inside).operations,
}


class Calculator:
    """`find_network` gives the network that is named after an `@`."""

    def __init__(self, find_network: Callable[[str], Network]) -> None:
        self._find_network = find_network
        self._engines: dict[Network, Engine] = {}

    def figure(self, network: Network, text: str) -> Figure:
        """A lone `P( )` is a chance, and any whole number is whole, unless `as FORM` follows."""
        if len(text) > _LONGEST:
            raise Error(f"an expression may be {_LONGEST} characters long at most")
        asked = _FORM.fullmatch(text.strip())
        if asked and asked[2] not in FORMS:
            raise Error(f"there is no form {asked[2]!r}; {suggest(asked[2], FORMS)}")
        arithmetic, names = self._substitute(network, asked[1] if asked else text)
        if not names:
            raise Error("this asks the engine nothing; write a question such as P(A=yes | B=no)")
        value, lone = _evaluate(arithmetic)
        if asked and asked[2] == "chance" and not -1e-9 <= value <= 1 + 1e-9:
            raise Error(f"{value:.4g} cannot be a chance")
        if asked or (lone and names == ["P"]):
            return Figure(value, asked[2] if asked else "chance")
        return Figure(value, "whole" if "P" not in names and value.is_integer() else "decimal")

    def _substitute(self, network: Network, text: str) -> tuple[str, list[str]]:
        """The text with a number in the place of each question, and the questions' names."""
        done, names, at = "", [], 0
        while name := _NAME.search(text, at):
            done += text[at : name.start()]
            inside, at = _bracketed(text, name.end())
            elsewhere = _ELSEWHERE.match(text, at)
            at = elsewhere.end() if elsewhere else at
            own = self._find_network(elsewhere[1]) if elsewhere else network
            done += f" {self._ask(own, name[0], inside)!r} "
            names.append(name[0])
        return done + text[at:], names

    def _ask(self, network: Network, name: str, inside: str) -> float:
        if name in _COUNTS:
            return _COUNTS[name](network, inside)
        if name != "P":
            raise Error(f"there is no quantity {name!r}; {suggest(name, ['P', *_COUNTS])}")
        if network not in self._engines:
            self._engines[network] = Engine(network)
        answer = ask(self._engines[network], f"P({inside})")
        if answer.is_table:
            raise Error("give each node a state, as in P(A=yes | B=no)")
        # Rounding noise must not turn a certainty into "more than 99.9%".
        return float(f"{answer.value:.13g}")


def _bracketed(text: str, start: int) -> tuple[str, int]:
    """What stands in the parentheses that open here, if any do, and where they end."""
    if not text[start:].lstrip().startswith("("):
        return "", start
    depth = 0
    for mark in re.compile(rf"{QUOTED}|[()]").finditer(text, start):
        depth += {"(": 1, ")": -1}.get(mark[0], 0)
        if not depth:
            return text[text.index("(", start) + 1 : mark.start()].strip(), mark.end()
    raise Error("a ( is not closed")


def _evaluate(arithmetic: str) -> tuple[float, bool]:
    """The value, and whether it is a lone number."""
    text = " ".join(arithmetic.replace("^", "**").replace("×", "*").split())
    try:
        tree = ast.parse(text, mode="eval").body
        value = _value(tree)
    except ZeroDivisionError:
        raise Error("this divides by zero") from None
    except OverflowError:
        value = math.inf
    except (SyntaxError, ValueError):
        raise Error(
            "cannot read this; only numbers, + - * / ^ and ( ) may join quantities"
        ) from None
    if not math.isfinite(value):
        raise Error("the result is too large")
    return value, isinstance(tree, ast.Constant)


def _value(tree: ast.expr) -> float:
    match tree:
        case ast.Constant(value=int() | float() as number):
            return float(number)
        case ast.Name(id="inf"):
            return math.inf
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return -_value(operand)
        case ast.BinOp(left=left, op=sign, right=right) if type(sign) in _OPERATORS:
            return _OPERATORS[type(sign)](_value(left), _value(right))
    raise SyntaxError
