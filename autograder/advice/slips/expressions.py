"""Edits to expressions: an operator, a bracket, an axis, an index or a name."""

import ast
from collections.abc import Iterator
from itertools import combinations

from autograder.advice.slips.code import Function, Swaps, called, quote
from autograder.advice.slips.edits import NUMPY, CodeEdit, Rule, copy_with, expression

_SIGN = "A sign is wrong in {}."
_OPERATORS: dict[type[ast.operator], list[tuple[ast.operator, str]]] = {
    ast.Add: [(ast.Sub(), _SIGN), (ast.Mult(), "{} adds where it should multiply.")],
    ast.Sub: [(ast.Add(), _SIGN)],
    ast.Mult: [
        (ast.MatMult(), "In {}, `*` multiplies entry by entry, which is not the matrix product."),
        (ast.Pow(), "{} multiplies. A power is written with two stars, `**`."),
        (ast.Div(), "{} multiplies where it should divide."),
        (ast.Add(), "{} multiplies where it should add."),
    ],
    ast.MatMult: [(ast.Mult(), "In {}, `@` sums products; here they go entry by entry.")],
    ast.Div: [
        (ast.FloorDiv(), "In {}, `/` gives a float, and a whole number is needed: use `//`."),
        (ast.Mult(), "{} divides where it should multiply."),
    ],
    ast.FloorDiv: [(ast.Div(), "In {}, `//` rounds down to a whole number. `/` divides exactly.")],
    ast.Mod: [(ast.FloorDiv(), "In {}, `%` gives the remainder, not the quotient.")],
    ast.Pow: [(ast.Mult(), "{} takes a power where it should multiply.")],
    ast.BitAnd: [(ast.BitOr(), "{} needs both sides to hold, and either should be enough.")],
    ast.BitOr: [(ast.BitAnd(), "{} holds if either side does, and both should be needed.")],
}
_EDGE = "{} does the wrong thing when the two sides are equal."
_BACKWARDS = "The test {} is the wrong way round."
_IDENTITY = "In {}, `is` asks whether two things are one object. To compare values, use `==`."
_COMPARISONS: dict[type[ast.cmpop], list[tuple[ast.cmpop, str]]] = {
    ast.Lt: [(ast.LtE(), _EDGE), (ast.Gt(), _BACKWARDS), (ast.GtE(), _BACKWARDS)],
    ast.LtE: [(ast.Lt(), _EDGE), (ast.GtE(), _BACKWARDS), (ast.Gt(), _BACKWARDS)],
    ast.Gt: [(ast.GtE(), _EDGE), (ast.Lt(), _BACKWARDS), (ast.LtE(), _BACKWARDS)],
    ast.GtE: [(ast.Gt(), _EDGE), (ast.LtE(), _BACKWARDS), (ast.Lt(), _BACKWARDS)],
    ast.Eq: [(ast.NotEq(), _BACKWARDS)],
    ast.NotEq: [(ast.Eq(), _BACKWARDS)],
    ast.In: [(ast.NotIn(), _BACKWARDS)],
    ast.NotIn: [(ast.In(), _BACKWARDS)],
    ast.Is: [(ast.Eq(), _IDENTITY)],
    ast.IsNot: [(ast.NotEq(), _IDENTITY)],
}
# Functions that are easily taken for one another.
_LOOKALIKES = (
    ("sum", "mean"),
    ("sum", "cumsum"),
    ("sum", "prod"),
    ("min", "max"),
    ("max", "argmax"),
    ("min", "argmin"),
    ("argmin", "argmax"),
    ("minimum", "maximum"),
    ("sort", "argsort"),
    ("std", "var"),
    ("any", "all"),
    ("zeros", "ones"),
    ("log", "log2", "log10"),
    ("sin", "cos"),
    ("floor", "ceil"),
    ("dot", "outer"),
    ("hstack", "vstack"),
    ("append", "extend"),
    ("axhline", "axvline"),
    ("plot", "scatter"),
    ("cos", "arccos"),
)
_ALONG_AN_AXIS = {"sum", "mean", "max", "min", "std", "var", "argmax", "argmin", "norm", "prod"}
_ALONG_AN_AXIS |= {"any", "all", "cumsum", "sort", "argsort", "median", "concatenate", "stack"}
_HARMLESS = {
    "len",
    "range",
    "enumerate",
    "float",
    "array",
    "asarray",
    "append",
    "zeros",
    "ValueError",
}
_DESCENDING = {"reverse": "puts the smallest first."}
_OPTIONS = {
    "hist": {"density": "draws counts, not a density."},
    "sorted": _DESCENDING,
    "sort": _DESCENDING,
    "vander": {"increasing": "puts the highest power first."},
    "std": {"ddof": "divides by n, not by n - 1."},
    "var": {"ddof": "divides by n, not by n - 1."},
}
_ARITHMETIC = (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Pow, ast.MatMult)


def _labels_as_a_mask(function: Function, node: ast.AST) -> Iterator[CodeEdit]:
    """Turn 0s and 1s into a true mask: first at this node, and then at all others like it."""
    if not (here := _as_a_mask(function, node)):
        return
    advice = (
        "{} uses the 0s and 1s as positions, and not as a mask. Compare them first, as in `== 1`."
        if isinstance(node, ast.Subscript)
        else "On integers, `~` turns 0 into -1 and 1 into -2, so {} is no mask. Compare with 0."
    )
    yield CodeEdit(here, advice)
    for kinds in (ast.UnaryOp, ast.expr):
        alike = [_as_a_mask(function, n) for n in function.nodes if isinstance(n, kinds)]
        if isinstance(node, ast.UnaryOp) and sum(map(bool, alike)) > 1:
            swaps = {**here, **{old: new for swap in alike for old, new in swap.items()}}
            also = "other `~`" if kinds is ast.UnaryOp else "other place where they serve as a mask"
            yield CodeEdit(swaps, f"{advice} Do the same for each {also}.")


def _as_a_mask(function: Function, node: ast.AST) -> Swaps:
    match node:
        case ast.UnaryOp(op=ast.Invert(), operand=operand):
            return {node: ast.Compare(operand, [ast.Eq()], [ast.Constant(0)])}
        case ast.Subscript(slice=ast.Name(id=name) as index) if name in function.parameters:
            return {node: node, index: expression("{} == 1", name)}
    return {}


def _axes(function: Function, node: ast.AST) -> Iterator[CodeEdit]:
    if not isinstance(node, ast.Call) or called(node) not in _ALONG_AN_AXIS:
        return
    others = [keyword for keyword in node.keywords if keyword.arg != "axis"]
    given = [keyword.value for keyword in node.keywords if keyword.arg == "axis"]
    given += [value for value in node.args[-1:] if isinstance(value, ast.Constant)]

    def adding(name: str, value: int) -> ast.Call:
        return copy_with(node, keywords=[*node.keywords, ast.keyword(name, ast.Constant(value))])

    if not given:
        advice = "{} names no axis, and is needed for each row or each column separately."
        for axis in (0, 1, -1):
            yield CodeEdit({node: adding("axis", axis)}, advice, f"axis {axis}")
        kept = adding("axis", -1)
        kept.keywords.append(ast.keyword("keepdims", ast.Constant(True)))
        yield CodeEdit({node: kept}, advice, "axis kept")
        return
    advice = "{} works along the wrong axis. The axis that you name is the one that is used up."
    for axis in (0, 1, -1):
        if ast.unparse(given[0]) != str(axis):
            habit = "other axis" if axis >= 0 else ""
            yield CodeEdit({node: node, given[0]: ast.Constant(axis)}, advice, habit)
    advice = "{} drops an axis, so its result lines up with the wrong one. Look up `keepdims`."
    yield CodeEdit({node: adding("keepdims", True)}, advice, "keepdims")
    advice = "{} works along one axis, and is needed over the whole array."
    yield CodeEdit({node: copy_with(node, keywords=others)}, advice)


def _operators(function: Function, node: ast.AST) -> Iterator[CodeEdit]:
    match node:
        case ast.BinOp(op=op) | ast.AugAssign(op=op):
            if isinstance(node, ast.BinOp) and ast.unparse(node).startswith("2 * "):
                yield CodeEdit(
                    {node: expression("{} ** 2", node.right)}, "{} doubles, and should square."
                )
            # Multiplying by 1 only takes it away, which is tried under its own name.
            is_one = isinstance(node, ast.BinOp) and ast.unparse(node.right) == "1"
            for other, advice in _OPERATORS.get(type(op), [])[: 1 if is_one else None]:
                yield CodeEdit(
                    {node: copy_with(node, op=other)}, advice, f"{type(op)} {type(other)}"
                )
        case ast.Compare(ops=ops):
            for place, old in enumerate(ops):
                for new, advice in _COMPARISONS[type(old)]:
                    changed = copy_with(node, ops=[*ops[:place], new, *ops[place + 1 :]])
                    yield CodeEdit({node: changed}, advice, advice if advice != _BACKWARDS else "")
        case ast.BoolOp(op=ast.And()):
            advice = "{} needs every part to hold, and one should be enough."
            yield CodeEdit({node: copy_with(node, op=ast.Or())}, advice)
        case ast.BoolOp(op=ast.Or()):
            advice = "{} holds if any part does, and all should be needed."
            yield CodeEdit({node: copy_with(node, op=ast.And())}, advice)
        case ast.UnaryOp(op=ast.USub(), operand=operand) if not isinstance(operand, ast.Constant):
            yield CodeEdit({node: operand}, _SIGN)
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            yield CodeEdit({node: operand}, _BACKWARDS)


def _too_many(function: Function, node: ast.AST) -> Iterator[CodeEdit]:
    if isinstance(node, ast.BinOp):
        for kept, other in ((node.left, node.right), (node.right, node.left)):
            yield CodeEdit({node: kept}, f"{quote(other)} does not belong in {{}}.", quote(other))


def _brackets(function: Function, node: ast.AST) -> Iterator[CodeEdit]:
    def regrouped(new: ast.expr) -> CodeEdit:
        advice = f"Brackets are missing or misplaced: Python works out {quote(first)} first."
        return CodeEdit({node: new}, advice)

    first: ast.expr
    if isinstance(node, ast.BinOp) and isinstance(node.op, _ARITHMETIC):
        if isinstance(first := node.left, ast.BinOp):
            yield regrouped(copy_with(first, right=copy_with(node, left=first.right)))
            if isinstance(inner := first.right, ast.BinOp):  # a * b**n - k, for a * b**(n - k)
                yield regrouped(
                    copy_with(
                        first, right=copy_with(inner, right=copy_with(node, left=inner.right))
                    )
                )
        elif isinstance(first, ast.Call) and len(first.args) == 1 and called(first) != "len":
            yield regrouped(copy_with(first, args=[copy_with(node, left=first.args[0])]))
        if isinstance(first := node.right, ast.BinOp):
            yield regrouped(copy_with(first, left=copy_with(node, right=first.left)))
    match node:
        case ast.Call(args=[ast.BinOp() as first]):
            yield regrouped(copy_with(first, left=copy_with(node, args=[first.left])))
        case ast.Call(args=[ast.Call(args=[_]) as first]):
            advice = (
                f"This applies `{called(first)}` before `{called(node)}`, and should do so after."
            )
            yield CodeEdit(
                {node: copy_with(first, args=[copy_with(node, args=first.args)])}, advice
            )


def _off_by_one(function: Function, node: ast.AST) -> Iterator[CodeEdit]:
    def nudged(part: ast.expr, advice: str) -> Iterator[CodeEdit]:
        for template in ("{} + 1", "{} - 1"):
            habit = template + ast.unparse(part)
            yield CodeEdit({node: node, part: expression(template, part)}, advice, habit)

    match node:
        case ast.Call(args=[first, *rest]) if called(node) in ("range", "arange"):
            advice = "{} is off by one. A range starts at 0 unless told, and stops before its end."
            for part in node.args[:2]:
                yield from nudged(part, advice)
            if not rest:
                for template in ("1, {}", "1, {} + 1"):
                    bounds = expression(f"range({template})", first)
                    yield CodeEdit({node: copy_with(bounds, func=node.func)}, advice)
        case ast.Call(args=[_, _, count]) if called(node) == "linspace":
            yield from nudged(count, "{} is off by one: its last argument counts the points.")
        case ast.Subscript(slice=index):
            advice = "{} is off by one. Counting starts at 0, and a slice stops before its end."
            for part in index.elts if isinstance(index, ast.Tuple) else [index]:
                ends = [part.lower, part.upper] if isinstance(part, ast.Slice) else [part]
                for end in filter(None, ends):
                    if end is part and (position := ast.unparse(end)) in ("0", "-1"):
                        other = ast.Constant(-1 - int(position))
                        yield CodeEdit(
                            {node: node, end: other}, "{} picks from the wrong end.", "end"
                        )
                    yield from nudged(end, advice)
        case ast.Compare(comparators=[ast.Call() | ast.Name() as bound], ops=[ast.Lt() | ast.Eq()]):
            yield from nudged(bound, "The test {} is off by one.")
        case ast.BinOp(op=ast.Div(), right=divisor) if not isinstance(divisor, ast.Constant):
            yield from nudged(divisor, "The divisor in {} is off by one.")
        case ast.Return(value=value) | ast.Assign(value=value) if value and not isinstance(
            value, ast.Tuple | ast.List | ast.ListComp
        ):
            yield from nudged(value, "The value in {} is off by one.")


def _order(function: Function, node: ast.AST) -> Iterator[CodeEdit]:
    match node:
        case ast.BinOp(op=ast.Sub() | ast.Div() | ast.MatMult() | ast.Pow() | ast.Add()):
            advice = "The two sides of {} are the wrong way round."
            yield CodeEdit({node: copy_with(node, left=node.right, right=node.left)}, advice)
        case ast.Call(args=items) | ast.Tuple(elts=items) if 2 <= len(items) <= 5:
            whole = node if isinstance(node, ast.Call) else function.parent[node]
            for a, b in combinations(items, 2):
                advice = f"{quote(a)} and {quote(b)} are in each other's places."
                if isinstance(whole, ast.Subscript):
                    advice = "The indices of {} are the wrong way round: the row comes first."
                shown = whole if hasattr(whole, "lineno") else node
                yield CodeEdit({shown: shown, a: copy_with(b), b: copy_with(a)}, advice)


def _rows_and_columns(function: Function, node: ast.AST) -> Iterator[CodeEdit]:
    match node:
        case ast.Subscript(value=ast.Attribute(attr="shape"), slice=ast.Constant(0 | 1) as axis):
            advice = "{} is the length of the wrong axis: axis 0 counts rows, and axis 1 columns."
            yield CodeEdit({node: node, axis: ast.Constant(int(not axis.value))}, advice, "shape")
        case ast.ListComp(generators=[outer, inner]):
            advice = (
                "The two `for` parts of {} are in the wrong order. The first is the outer loop."
            )
            yield CodeEdit({node: copy_with(node, generators=[inner, outer])}, advice)
        case ast.Attribute(attr="T", value=value):
            yield CodeEdit({node: value}, "{} should not be transposed.")
        case ast.BinOp(op=ast.MatMult(), left=left, right=right):
            for side in (left, right):
                yield CodeEdit({side: expression("{}.T", side)}, "{} is needed transposed here.")
            advice = "{} is the product the wrong way round. Write down the shape of each side."
            yield CodeEdit({node: copy_with(node, left=right, right=left)}, advice)
            advice = "For two vectors {} is one number, and their outer product is needed."
            yield CodeEdit({node: expression(NUMPY + ".outer({}, {})", left, right)}, advice)
        case ast.BinOp(op=ast.Mult(), left=ast.Name() as left, right=ast.Name() as right):
            advice = (
                "{} pairs the entries off, and each is needed with every other: an outer product."
            )
            yield CodeEdit({node: expression(NUMPY + ".outer({}, {})", left, right)}, advice)
        case ast.Subscript(slice=index) if not isinstance(index, ast.Tuple):
            advice = "{} picks from the rows, and should pick from the columns."
            column = ast.Tuple([ast.Slice(), index])
            yield CodeEdit({node: copy_with(node, slice=column)}, advice, "columns")


def _lookalikes(function: Function, node: ast.AST) -> Iterator[CodeEdit]:
    name = called(node)
    if not isinstance(node, ast.Call):
        return
    for other in [n for group in _LOOKALIKES if name in group for n in group if n != name]:
        is_method = isinstance(node.func, ast.Attribute)
        func = copy_with(node.func, attr=other) if is_method else expression(f"{NUMPY}.{other}")
        advice = f"{{}} uses `{name}` where `{other}` is needed."
        yield CodeEdit({node: copy_with(node, func=func)}, advice, f"{name} {other}")
    if len(node.args) == 1 and name not in _HARMLESS:
        yield CodeEdit({node: node.args[0]}, f"The `{name}` in {{}} does not belong there.", name)
    if name in ("maximum", "minimum", "max", "min", "clip", "round") and len(node.args) > 1:
        kept = min(node.args, key=lambda argument: isinstance(argument, ast.Constant))
        yield CodeEdit({node: kept}, f"The `{name}` in {{}} does not belong there.")
    if name == "set" and node.args:
        ordered = expression("[*dict.fromkeys({})]", node.args[0])
        yield CodeEdit({node: ordered}, "{} is a set, which does not keep its items in order.")
    for keyword, advice in _OPTIONS.get(name, {}).items():
        added = copy_with(node, keywords=[*node.keywords, ast.keyword(keyword, ast.Constant(True))])
        yield CodeEdit({node: added}, f"{{}} {advice} Look up `{keyword}`.")


def _constants(function: Function, node: ast.AST) -> Iterator[CodeEdit]:
    match node:
        case ast.Constant(value=bool(value)):
            yield CodeEdit(
                {node: ast.Constant(not value)}, "{} is the opposite of what is meant.", "not"
            )
        case ast.Constant(value=int(value)) if isinstance(function.parent[node], ast.BinOp):
            for other in (value + 1, value - 1):
                advice = f"The {value} in {quote(function.parent[node])} is the wrong number."
                yield CodeEdit({node: ast.Constant(other)}, advice)
        case ast.Constant(value=int(value)) if called(function.parent[node]) == "range":
            if 5 <= value <= 100:
                advice = f"{value} passes are too few: the result has not settled by then."
                yield CodeEdit({node: ast.Constant(value * 20)}, advice)
        case ast.Constant(value=int(value)) if value in (0, 1) and not isinstance(
            function.parent[node], ast.Subscript | ast.keyword | ast.UnaryOp | ast.Slice
        ):
            for other in (1 - value, -1):
                yield CodeEdit(
                    {node: ast.Constant(other)}, "The {} on this line is the wrong number."
                )


def _wrong_name(function: Function, node: ast.AST) -> Iterator[CodeEdit]:
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
        for other in function.known_at(node) if node.id in function.variables else []:
            if other != node.id:
                advice = f"This uses `{node.id}` where `{other}` is meant."
                yield CodeEdit({node: ast.Name(other)}, advice)


def _position_for_item(function: Function, node: ast.AST) -> Iterator[CodeEdit]:
    match node:
        case (
            ast.For(target=ast.Name(id=name), iter=ast.Call(args=[*_, ast.Call(args=[items])]))
            | ast.comprehension(
                target=ast.Name(id=name), iter=ast.Call(args=[*_, ast.Call(args=[items])])
            )
        ) if called(node.iter) == "range":
            for use in function.nodes:
                is_index = isinstance(
                    function.parent[use], ast.Subscript | ast.For | ast.comprehension
                )
                if getattr(use, "id", "") == name and not is_index:
                    advice = (
                        f"`{name}` is a position in {quote(items)}, and here its item is meant."
                    )
                    yield CodeEdit({use: expression("{}[{}]", items, name)}, advice)


RULES: list[Rule] = [
    _labels_as_a_mask,
    _axes,
    _too_many,
    _brackets,
    _lookalikes,
    _position_for_item,
    _operators,
    _rows_and_columns,
    _order,
    _off_by_one,
    _constants,
    _wrong_name,
]
