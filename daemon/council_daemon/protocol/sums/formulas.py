"""A formula that a model wrote: arithmetic on named numbers, and nothing else.

simpleeval does the evaluating. Its defaults allow text, attributes and whole numbers of any size, so a formula is first
checked against a short list of syntax, and every number in it is a finite float.
"""

import ast
import keyword
import math
import operator
import re
import unicodedata
from collections.abc import Callable, Mapping

from simpleeval import SimpleEval

from council_daemon.language import _, later
from council_daemon.language.numbers import number

MAX_LENGTH = 400


class BadFormula(Exception):
    """Why a formula has no value, in a sentence that both the user and the model can act on."""


def _finite(operation: Callable[..., float]) -> Callable[..., float]:
    """Floats overflow to infinity in silence, which a later `min` or division would hide."""

    def checked(*numbers: float) -> float:
        if not math.isfinite(result := float(operation(*numbers))):
            raise OverflowError
        return result

    return checked


def _power(base: float, exponent: float) -> float:
    try:
        return math.pow(base, exponent)
    except OverflowError:
        raise BadFormula(_("It has a power that is too large to work out.")) from None


def _round(number: float, places: float = 0) -> float:
    """As a spreadsheet does: halves go away from zero, where Python's go to the even neighbour."""
    scale = math.pow(10, int(places))
    return math.copysign(math.floor(round(abs(number) * scale, 9) + 0.5) / scale, number)


_ARITHMETIC: dict[type[ast.AST], Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Pow: _power,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Not: operator.not_,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}
FUNCTIONS: Mapping[str, Callable[..., float]] = {
    "min": min,
    "max": max,
    "abs": abs,
    "round": _round,
    "sqrt": math.sqrt,
    "log": math.log,
    "exp": math.exp,
    "floor": math.floor,
    "ceil": math.ceil,
}
_CHECKED_OPERATORS = {kind: _finite(operation) for kind, operation in _ARITHMETIC.items()}
_CHECKED_FUNCTIONS = {name: _finite(function) for name, function in FUNCTIONS.items()}
_SYNTAX = (
    *_ARITHMETIC,
    *(ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.And, ast.Or, ast.Compare, ast.IfExp),
    *(ast.Call, ast.Name, ast.Load, ast.Constant),
)
_TYPESET = str.maketrans({"×": "*", "÷": "/", "−": "-", "≤": "<=", "≥": ">="})
# Python would accept each of these, and mean something else by it.
_MISREAD = {
    r"\^": later("It uses ^. Write ** for a power."),
    r"%": later("It uses %. Write 5% as 0.05, or as 5 / 100."),
    r"#": later("It uses #, which would hide the rest of the formula."),
    r"(?<![\w.])[1-9]\d{0,2},\d{3}(?!\d)": later(
        "It has a comma in a number. Write 1200, or put a space after the comma."
    ),
}
_NOT_ARITHMETIC = later("It is not plain arithmetic. Use numbers, the inputs' names, + - * / ** and brackets.")


def is_legal_name(name: str) -> bool:
    """Whether a formula can refer to an input by this name."""
    is_taken = keyword.iskeyword(name) or name in FUNCTIONS
    return name.isidentifier() and unicodedata.is_normalized("NFKC", name) and not is_taken


class Formula:
    """Read once, and worked out for many values. Both steps raise `BadFormula`."""

    def __init__(self, text: str) -> None:
        self._tree = _parse(text)
        nodes = list(ast.walk(self._tree))
        called = {node.func for node in nodes if isinstance(node, ast.Call)}
        self.names = frozenset(node.id for node in nodes if isinstance(node, ast.Name) and node not in called)
        self.numbers = [_number(node.value) for node in nodes if isinstance(node, ast.Constant)]
        self._evaluator = SimpleEval(operators=_CHECKED_OPERATORS, functions=_CHECKED_FUNCTIONS, names={})

    def value(self, values: Mapping[str, float]) -> float:
        if unknown := self.names - values.keys():
            raise BadFormula(
                _("It uses an unknown name: no usable input is called %(names)s.", names=" or ".join(sorted(unknown)))
            )
        self._evaluator.names = values
        try:
            return float(self._evaluator.eval("", previously_parsed=self._tree))
        except ZeroDivisionError:
            raise BadFormula(_("It divides by zero.")) from None
        except OverflowError:
            raise BadFormula(_("It gives a number that is too large to be finite.")) from None
        except ValueError:
            raise BadFormula(_("It takes a root, power or logarithm that does not exist, as of a negative.")) from None
        except TypeError:
            raise BadFormula(_("It gives a function too many or too few numbers.")) from None
        except RecursionError:
            raise BadFormula(_("It is nested too deeply.")) from None


def _parse(text: str) -> ast.expr:
    text = " ".join(text.translate(_TYPESET).split())
    if not text:
        raise BadFormula(_("It has no formula."))
    if len(text) > MAX_LENGTH:
        raise BadFormula(
            _(
                "It is too long: %(count)s characters, and the limit is %(length)s.",
                count=number(len(text)),
                length=MAX_LENGTH,
            )
        )
    for pattern, cause in _MISREAD.items():
        if re.search(pattern, text):
            raise BadFormula(_(cause))
    try:
        tree = ast.parse(text, mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise BadFormula(_(_NOT_ARITHMETIC)) from None
    for node in ast.walk(tree):
        if not isinstance(node, _SYNTAX):
            raise BadFormula(_(_NOT_ARITHMETIC))
        if isinstance(node, ast.Call) and not (isinstance(node.func, ast.Name) and node.func.id in FUNCTIONS):
            called = node.func.id if isinstance(node.func, ast.Name) else "something"
            raise BadFormula(
                _(
                    "It calls %(called)s, and the only functions are %(names)s.",
                    called=called,
                    names=", ".join(FUNCTIONS),
                )
            )
        if isinstance(node, ast.Constant):
            node.value = _number(node.value)
    return tree


def _number(constant: object) -> float:
    if not isinstance(constant, int | float):
        raise BadFormula(_(_NOT_ARITHMETIC))
    if abs(constant) > 1e300:
        raise BadFormula(_("It has a number that is too large to be finite."))
    return float(constant)
