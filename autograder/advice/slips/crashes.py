"""What the error messages of Python and NumPy mean, in a beginner's words."""

import re

# Each row is a pattern for "the error, a new line, the student's line", and its advice, in which
# \1 is the pattern's first group. These name the slip itself, so nothing more need be tried.
_CAUSES = (
    (
        r"'bitwise_xor'|for \^=?: ",
        "In Python `^` is not a power: it is a bitwise operation on integers. Write `**`.",
    ),
    (
        r"^NameError: name '(np|numpy|math|random|pd|plt|itertools|collections)'",
        r"`\1` has not been imported. Add the import at the top of the file.",
    ),
    (
        r"^NameError: name '(sqrt|exp|log|pi|sin|cos|tanh|floor|ceil|inf|array|zeros)'",
        r"Python has no `\1` of its own. Write `np.\1`, or import it.",
    ),
    (r"^NameError: name '(true|false|none)'", "True, False and None begin with a capital letter."),
    (
        r"^NameError: name '(\w+)'",
        r"Nothing is called `\1` here. Check its spelling, and that it is defined or imported.",
    ),
    (
        r"^UnboundLocalError: .*'(\w+)'.*\n.*\b\1\(",
        r"`\1` is the name of one of your variables, which hides the function `\1`. Rename it.",
    ),
    (
        r"^UnboundLocalError: .*'(\w+)'",
        r"`\1` is used before it has a value: on this input, no line that sets it has run, as "
        "when a loop makes no pass or an `if` does not hold.",
    ),
    (
        r"^(?:TypeError|.*AxisError).*\n.*\b(?:np|numpy)\.(max|min)\("
        r"(?:[^(),]|\([^()]*\))+, *(?!axis|keepdims|-?[12]\))[^=]*$",
        r"`np.\1` searches one array, and takes its second argument as an axis. To compare two "
        r"things entry by entry, use `np.\1imum`.",
    ),
    (
        r"^TypeError: (?:Cannot interpret '.*' as a data type|Field elements must).*\n"
        r".*\b(zeros|ones|empty|array)\(",
        r"`\1` takes its second argument as a data type. Put the values inside one more pair of "
        r"brackets, as in `np.\1((2, 3))`.",
    ),
    (
        r"^TypeError: only .* scalar.*\n(?!.*\b(?:int|float)\().*\bmath\.\w+\(",
        "The functions of `math` take one number, and here one gets a whole array. Use a NumPy "
        "function, or apply it to each entry.",
    ),
    (
        r"^OverflowError: math range error\n.*\b(exp|pow|cosh|sinh)\(",
        r"`math.\1` raises an error when its result is too large for a float, as e^710 is. "
        "Rearrange the formula so that no step grows that large.",
    ),
    (
        r"^(?:ValueError: The truth value of an|TypeError: (?:ufunc 'bitwise_(?:and|or)'|"
        r".* for [&|]:)).*\n.*[<>=]=? *[\w.]+ *[&|] ",
        "`&` and `|` are worked out before comparisons. Put brackets round each comparison.",
    ),
    (
        r"^ValueError: The truth value of an.*\n(?!.*\b(?:if|while)\b)[^<>=]*=?[^<>=]*"
        r"(?<![.\w])(max|min)\(",
        r"Python's own `\1` cannot compare whole arrays or rows. Use `np.\1` with an axis, or "
        r"`np.\1imum` for two arrays.",
    ),
    (
        r"^ValueError: The truth value of an",
        "This line needs one True or False, and gets a whole array. `if`, `not`, `and`, `or` and "
        "`a < x < b` do not work entry by entry: use `&`, `|`, `np.where`, `.any()`, `.all()` or, "
        "to test for emptiness, `len`.",
    ),
    (
        r"Cannot cast ufunc .* from dtype\('float.*to dtype\('int",
        "This updates an array of integers in place, and it cannot hold fractions. Work on a "
        "copy made of floats.",
    ),
    (
        r"^TypeError: '([\w.]+)' object is not callable",
        r"Round brackets after a value try to call it, and this one is a `\1`, not a function. "
        "Look for a missing `*`, `()` where none or `[]` is meant, or a variable that has a "
        "function's name.",
    ),
    (
        r"^TypeError: .*'type'.*\n.*\b(list|tuple|set|dict|str)\b(?!\()",
        r"`\1` is the name of one of Python's types, and not one of your variables.",
    ),
    (
        r"^(?:Type|Attribute)Error: .*'(?:builtin_function_or_method|method|function)'",
        "This uses a function itself where its result is needed. Call it, with round brackets.",
    ),
    (
        r"^AttributeError: 'list' object has no attribute '(shape|T|sum|mean|size|astype|ndim)'",
        r"This value is a plain list, and only an array has `.\1`. Convert it with `np.asarray`.",
    ),
    (
        r"^AttributeError: '(?!NoneType)([\w.]+)' object has no attribute '(\w+)'",
        r"This value has the type `\1`, which has no `.\2`. Check both.",
    ),
    (
        r"^AttributeError: module '([\w.]+)' has no attribute '(\w+)'",
        r"`\1` has nothing called `\2`. Check the name.",
    ),
    (
        r"^TypeError: ([\w.]+)\(\) (missing \d+ required|takes .* given|got an unexpected)",
        r"This call does not give `\1` the arguments that it takes. Look them up.",
    ),
    (r"changed size during iteration", "The loop adds or removes items of what it goes through."),
    (r"^(?:Syntax|Indentation|Tab)Error: (.*)", r"Python cannot read this line: \1."),
)
# These say only what went wrong on the line. The slip itself may be on an earlier one.
_SYMPTOMS = (
    (
        r"NoneType",
        "A value on this line is None. That comes from a function that ends without `return`, or "
        "from one that works in place, such as `.sort()`, `.append()` or `shuffle`.",
    ),
    (
        r"^TypeError: (?:can only concatenate list|unsupported operand.* for \+=?: .*'list')",
        "`+` joins a list only to another list. To add one item, put it in square brackets. To add "
        "entry by entry, use an array.",
    ),
    (
        r"^TypeError: (?:can't multiply sequence|unsupported operand.*'list'|bad operand.*'list')",
        "This does arithmetic on a plain list, which does not work entry by entry as an array "
        "does. Convert it with `np.asarray`, or check that a list is what you meant.",
    ),
    (
        r"indices must be integers.*not (?:numpy\.)?float|only integers, slices|"
        r"float\d*' object cannot be interpreted as an integer|used as indices must be of integer",
        "An index or a count must be an integer, and this one is not. `/` always gives a float; "
        "`//` keeps integers whole.",
    ),
    (
        r"^IndexError: (?:too many indices|invalid index to scalar)",
        "This uses more indices than the value has axes. Print its shape.",
    ),
    (
        r"^IndexError: (?:list|tuple|string) index out of range\n[^[]*\[(0|-1)\][^[]*$",
        r"The sequence is empty for this input, so it has no `[\1]`. Deal with that case first.",
    ),
    (
        r"^IndexError: .*(?:out of range|out of bounds)",
        "This asks for a position that does not exist. The last one is the length minus 1, and an "
        "empty sequence has none at all.",
    ),
    (
        r"could not be broadcast together with shapes (\(.*?\)) (\(.*?\))",
        r"This combines arrays of shapes \1 and \2, which do not line up. NumPy matches axes from "
        "the last one backwards.",
    ),
    (
        r"mismatch in its core dimension|not aligned",
        "The shapes in this matrix product do not fit: the last axis of the left side must be as "
        "long as the first axis of the right. Look for a missing transpose, or the wrong order.",
    ),
    (
        r"^TypeError: '(?:int|float)' object is not iterable\n.*\+= *[\w\[\]]+$",
        "For a list, `+=` takes another list, and this is one item. Use `append`.",
    ),
    (
        r"values to unpack \(expected (\d+)",
        r"This unpacks into \1 names, and the value has another number of parts.",
    ),
    (
        r"cannot unpack non-iterable ([\w.]+)",
        r"This unpacks into several names, and the value is a single `\1`.",
    ),
    (
        r"^TypeError: (?:'([\w.]+)' object is not (?:iterable|subscriptable)|"
        r"(?:object|argument) of type '([\w.]+)' (?:has no len|is not))",
        r"This needs a sequence, to index, measure or loop over, and gets a single `\1\2`.",
    ),
    (
        r"^TypeError: '([\w.]+)' object cannot be interpreted as an integer",
        r"A whole number is needed here, as for `range`, and this is a `\1`.",
    ),
    (
        r"^TypeError: \w+ indices must be integers.*not (\w+)",
        r"An index must be an integer, and this one is a `\1`.",
    ),
    (
        r"^TypeError: (?:unsupported operand type.* for (\S+?)(?: or pow\(\))?: |'(\S+)' not "
        r"supported between instances of )'([\w.]+)' and '([\w.]+)'",
        r"`\1\2` cannot combine a `\3` with a `\4`. One of them is not what you meant it to be.",
    ),
    (
        r'^TypeError: can only concatenate (\w+) \(not "([\w.]+)"\)',
        r"`+` can join a `\1` only to another `\1`, and this has the type `\2`.",
    ),
    (r"^TypeError: '(tuple|str)' object does not support item", r"A `\1` cannot be changed."),
    (r"^KeyError: (.*)", r"The key \1 is not there. Check its spelling, and that it was added."),
    (r"^ZeroDivisionError", "The divisor on this line is 0 for this input."),
    (
        r"math domain error|expected a (?:positive|nonnegative|number in range)",
        "A `math` function gets a number outside its domain, as in the logarithm of 0.",
    ),
    (
        r"^ValueError: (max|min)\(\) .*empty",
        r"`\1` gets an empty sequence for this input. Deal with that case first.",
    ),
    (
        r"^FloatingPointError: (?:invalid value|divide by zero) encountered in (sqrt|log|arc\w+)",
        r"The result holds NaN or infinity, because `\1` gets a number outside its domain.",
    ),
    (
        r"^FloatingPointError: overflow",
        "The result holds NaN or infinity. A value on this line grows too large for a float.",
    ),
    (
        r"^FloatingPointError: .* in (?:scalar )?(?:true_)?divide",
        "The result holds NaN or infinity, and this line divides by zero.",
    ),
    (r"^FloatingPointError", "The result holds NaN or infinity, which first appears on this line."),
)


def cause(error: str, line: str) -> str | None:
    """Name the slip, if the error shows what it is."""
    return _look_up(_CAUSES, error, line)


def symptom(error: str, line: str) -> str | None:
    """Say what the error means."""
    return _look_up(_SYMPTOMS, error, line)


def _look_up(table: tuple[tuple[str, str], ...], error: str, line: str) -> str | None:
    first_line = error.partition("\n")[0]
    text = f"{first_line[:300]}\n{line[:200]}"
    found = ((re.search(pattern, text), advice) for pattern, advice in table)
    return next((match.expand(advice) for match, advice in found if match), None)
