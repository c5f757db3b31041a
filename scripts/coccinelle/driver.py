# SPDX-License-Identifier: GPL-2.0
"""What the rules beside this file learn of a driver, across its source files."""

import ast
import operator
import re
from collections import defaultdict
from typing import Any, Callable, Optional

LONG = 8
SIZES = {"char": 1, "u8": 1, "short": 2, "u16": 2, "int": 4, "u32": 4, "u64": 8,
         "long": LONG, "long long": 8, "long int": LONG, "size_t": LONG}
OPERATORS: dict[type, Callable[..., int]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul,
    ast.Div: operator.floordiv, ast.LShift: operator.lshift, ast.USub: operator.neg}
MAX_MACRO_DEPTH = 16

# name -> file -> replacement
macros: dict[str, dict[str, str]] = defaultdict(dict)
for _name, _text in (("DEBUG_MAX_LEVEL", "6"), ("DEBUG_DEFAULT_LEVEL", "3"),
                     ("DEBUG_OFF_LEVEL", "-1")):
    macros[_name][""] = _text
# (file, name) of each static variable that holds a log
statics: set[tuple[str, str]] = set()


def report(position: Any, message: str) -> None:
    print(f"{position.file}:{position.line}: warning: {message}")


def tidy(expression: str) -> str:
    """Coccinelle puts blanks between all tokens."""
    return expression.replace(" ", "")


def log_key(expression: str, file: str) -> str:
    """Logs are told apart by their last name: dev->dbf[i] is card->dbf[0]."""
    names = re.findall(r"[A-Za-z_]\w*", re.sub(r"\[.*?\]", "", expression))
    name: str = names[-1] if names else expression
    return f"{file}:{name}" if len(names) == 1 and (file, name) in statics else name


def buf_size_in(config: str) -> str:
    """What the initialiser of a struct dbf_config makes of buf_size."""
    given = re.search(r"\.\s*buf_size\s*=([^,}]*)", config)
    if given:
        return given[1]
    by_position = re.match(r"\s*{\s*[^\s.}]", config)
    return "?" if by_position or re.search(r"\.\s*fields\b", config) else str(4 * LONG)


def constant(expression: str, file: str, depth: int = 0) -> Optional[int]:
    """The value on a 64-bit kernel, if the source alone settles it."""
    def size(match: re.Match[str]) -> str:
        name = " ".join(match[1].replace("unsigned", "").split()) or "int"
        known = LONG if name.endswith("*") else SIZES.get(name)
        return str(known or "?")

    def macro(match: re.Match[str]) -> str:
        known = macros.get(match[0], {})
        texts = {known[file]} if file in known else set(known.values())
        value = constant(texts.pop(), file, depth + 1) if len(texts) == 1 else None
        return "?" if value is None else f"({value})"

    if depth > MAX_MACRO_DEPTH:
        return None
    text = re.sub(r"sizeof *\(([\w *]*)\)", size, expression)
    text = re.sub(r"\b(0x[0-9a-fA-F]+|\d+)[uUlL]+\b", r"\1", text)
    text = re.sub(r"\b[A-Za-z_]\w*", macro, text)
    try:
        return _evaluate(ast.parse(text.strip(), mode="eval").body)
    except (SyntaxError, KeyError, ValueError, ArithmeticError):
        return None


def _evaluate(node: ast.AST) -> int:
    if isinstance(node, ast.Constant) and isinstance(node.value, int):
        return node.value
    if isinstance(node, ast.UnaryOp):
        return OPERATORS[type(node.op)](_evaluate(node.operand))
    if isinstance(node, ast.BinOp):
        return OPERATORS[type(node.op)](_evaluate(node.left), _evaluate(node.right))
    raise ValueError
