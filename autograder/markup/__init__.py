"""Markdown, mathematics and code as inert HTML, which runs no script and fetches nothing.

A page that shows it includes `style()`, and allows `style` attributes and `data:` pictures.
"""

import re
import secrets
from collections.abc import Callable
from functools import cache
from html import escape
from pathlib import Path

import nh3
from markdown_it import MarkdownIt
from math_core import LatexError, LatexToMathML
from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.token import STANDARD_TYPES
from pygments.util import ClassNotFound

# From a link's or a picture's address as written to the one to use, or None for the usual rule.
Addresses = Callable[[str], str | None]

_MATHML = (
    "math menclose merror mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot "
    "mrow mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover"
)
_MATHML_ATTRIBUTES = (
    "accent accentunder columnspan depth display displaystyle form height largeop linethickness "
    "lspace mathvariant maxsize minsize movablelimits notation rspace scriptlevel stretchy style "
    "symmetric voffset width"
)
_STYLES = (
    "border-bottom border-left border-right border-top color justify-items math-depth math-style "
    "padding-bottom padding-left padding-right padding-top text-align width"
)
_TAGS = (nh3.ALLOWED_TAGS - {"area", "map"}) | {"font", "tfoot", *_MATHML.split()}
# A tag's name is followed by its end or by an attribute, so "a<b and c>d" holds no tag.
_AFTER_NAME = r"\s*/?>|\s+(?:[\w:-]+\s*=|(?:open|border|nowrap|noshade)\b)"
_OTHER_TAG = re.compile(
    rf"<(?!!--|/?(?:{'|'.join(sorted(_TAGS))})(?:{_AFTER_NAME}))", re.IGNORECASE
)
_COLOURS = HtmlFormatter(nowrap=True, classprefix="hl-")

# As in Jupyter, formulas are set aside first, or a `|`, `*` or `=` in one would be Markdown.
_TEXT = r"(?:\\.|(?!\n[ \t]*\n)[^\\]){1,3000}?"
_ENVIRONMENTS = r"(?:align|equation|eqnarray|gather|multline|cases|array|split|.?matrix)[a-z]*\*?"
_SPECIAL_NAMES = "add|call|eq|getitem|init|iter|len|main|matmul|mul|name|next|repr|str"
_FORMULA = re.compile(
    r"^[ \t>]*(?P<fence>`{3,}|~{3,})[^`\n]*$.*?(?:^[ \t>]*(?P=fence)|\Z)"
    r"|(?<!`)(?P<ticks>`+)(?!`)(?:(?!\n[ \t]*\n).){1,3000}?(?<!`)(?P=ticks)(?!`)"
    rf"|\$\$(?P<block>{_TEXT})\$\$|\$(?P<inline>{_TEXT})\$(?!\d)"
    rf"|\\\\?\[(?P<brackets>{_TEXT})\\\\?\]|\\\\?\((?P<parentheses>{_TEXT})\\\\?\)"
    rf"|(?P<environment>\\begin\{{(?P<name>{_ENVIRONMENTS})\}}{_TEXT}\\end\{{(?P=name)\}})"
    rf"|(?P<python>(?<=[\w)\]])\*\*?(?=[\w(])|\b__(?:{_SPECIAL_NAMES})__\b)|\\.",
    re.DOTALL | re.MULTILINE,
)
# What stands in for one meanwhile. No text can hold it, since nobody can guess it.
_MARK = f"formula{secrets.token_hex(8)}x"
_MARKED = re.compile(rf"{_MARK}(\d+)x")
# The converter is compiled code, which a long formula or a macro that doubles itself would crash.
_LONGEST_FORMULA = 3000
_DEFINITION = re.compile(r"\\[a-zA-Z]*(?:def|let|command|environment)(?![a-zA-Z])")
# What Jupyter's MathJax knows under other names.
_SYNONYMS = {
    r"\\cr(?![a-zA-Z])": r"\\\\",
    r"\\[mh]box(?![a-zA-Z])": r"\\text",
    r"\{(?:split|eqnarray\*?|align\*?)\}": "{aligned}",
    r"(?<![\d\\])(?<!\d )%[ \t]*\n": "\n",  # an empty comment, which only joins two lines
    r"(?<!\\)([%#])": r"\\\1",  # or all that follows "50%" would be a comment
    r"\{equation\}": "{equation*}",
    r"\{gather\}": "{gather*}",
}


def markdown(text: str, addresses: Addresses = lambda address: None) -> str:
    """Render Markdown with its mathematics and code. A tag that is not allowed is shown as text."""
    formulas: list[re.Match[str]] = []

    def set_aside(found: re.Match[str]) -> str:
        if found.lastgroup in (None, "fence", "ticks"):
            return found[0]
        formulas.append(found)
        return f"{_MARK}{len(formulas) - 1}x"

    def as_typed(code: str) -> str:
        return _MARKED.sub(lambda found: formulas[int(found[1])][0], code)

    def rendered(found: re.Match[str]) -> str:
        one = formulas[int(found[1])]
        if one["python"]:  # Markdown would read 2*x*y and __init__ as emphasis
            return one[0]
        return formula(one[one.lastgroup or 0], one.lastgroup not in ("inline", "parentheses"))

    tokens = _parser().parse(_FORMULA.sub(set_aside, text))
    for token in [*tokens, *(child for block in tokens for child in block.children or ())]:
        if token.type in ("html_block", "html_inline"):
            token.content = _OTHER_TAG.sub("&lt;", token.content)
        elif token.type in ("fence", "code_block", "code_inline"):
            token.content = as_typed(token.content)
        if token.type == "fence" and token.info == "math":
            token.type, token.content = "html_block", formula(token.content, True)
    page = _parser().renderer.render(tokens, _parser().options, {})
    page = re.sub(r"<[^<>]*>", lambda tag: as_typed(tag[0]), page)
    return inert(_MARKED.sub(rendered, page), addresses)


def formula(latex: str, display: bool) -> str:
    """Render LaTeX as MathML. What cannot be rendered is shown as typed, and never dropped."""
    if len(latex) <= _LONGEST_FORMULA and not _DEFINITION.search(latex):
        known = latex
        for pattern, synonym in _SYNONYMS.items():
            known = re.sub(pattern, synonym, known)
        if display and r"\\" in known and r"\begin" not in known:
            known = rf"\begin{{gather*}}{known}\end{{gather*}}"
        if r"\tag" in known:
            known = known.replace("{aligned}", "{align*}")
        try:
            return _converter().convert_with_local_state(known, displaystyle=display)
        except (LatexError, UnicodeError):
            pass
    return f'<code class="latex">{escape(latex)}</code>'


def code_lines(text: str, language: str = "python") -> list[str]:
    """Return each line of some code, coloured."""
    lines = text.split("\n")
    try:
        lexer = get_lexer_by_name(language, stripnl=False)
    except ClassNotFound:
        return [escape(line) for line in lines]
    # Pygments would begin a new line at a carriage return.
    coloured: str = highlight(text.replace("\r", "") + "\n", lexer, _COLOURS)
    return coloured.split("\n")[: len(lines)]


def inert(html: str, addresses: Addresses = lambda address: None) -> str:
    """Keep only the HTML that shows something, such as a data frame's table."""

    def keep(tag: str, attribute: str, value: str) -> str | None:
        if attribute == "alt":
            return value or "A picture"  # a missing one must leave a trace
        if attribute not in ("href", "src"):
            return value
        usual = ("data:image/",) if attribute == "src" else ("https://", "http://", "mailto:")
        return addresses(value) or (value if value.startswith(usual) else None)

    return nh3.clean(
        html,
        tags=_TAGS,
        attributes={
            **nh3.ALLOWED_ATTRIBUTES,
            **{tag: {"style", "colspan", "rowspan"} for tag in ("td", "th")},
            **{tag: set(_MATHML_ATTRIBUTES.split()) for tag in _MATHML.split()},
        },
        allowed_classes={
            "span": {f"hl-{name}" for name in STANDARD_TYPES.values()},
            "code": {"latex"},
        },
        attribute_filter=keep,
        filter_style_properties=set(_STYLES.split()),
        url_schemes={"https", "http", "mailto", "data", "attachment"},
    )


@cache
def style() -> str:
    """Return the CSS for colours and formulas, and for Markdown inside `class="markdown"`."""
    return Path(__file__).with_name("style.css").read_text(encoding="utf-8")


@cache
def _parser() -> MarkdownIt:
    def colour(code: str, language: str, _: str) -> str:
        # A student may name any language, and some of the rarer lexers can take very long.
        known = language in ("python", "py", "python3", "pycon", "sh", "bash", "toml", "json")
        return "\n".join(code_lines(code, language)) if known else ""

    return MarkdownIt("commonmark", {"highlight": colour}).enable(["table", "strikethrough"])


@cache
def _converter() -> LatexToMathML:
    return LatexToMathML(allow_unreliable_rendering=True, fancy_error=False)
