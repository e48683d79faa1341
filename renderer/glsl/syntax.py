"""A function's body as a tree of statements. expressions.py reads what each of them holds."""

from typing import NamedTuple

from renderer.glsl.tokens import Tokens, find, tokenize

_JUMPS = ("return", "break", "continue", "discard")


class Statement(NamedTuple):
    # Its keyword; "{" for a block; or "" for a declaration or an expression.
    kind: str
    start: int
    end: int
    # What it works out: a branch's or a loop's brackets, a label, a result, or all of a plain one.
    tokens: Tokens = ()
    inner: tuple["Statement", ...] = ()  # an `if` has its body, and then any `else`
    head_end: int = 0

    @property
    def head(self) -> tuple[int, int]:
        """The span that leads into its body."""
        return self.start, self.head_end


def body_of(text: str, span: tuple[int, int]) -> Statement:
    """Return the block of the function that fills a span of some text.

    Raises IndexError if its brackets do not match.
    """
    return _StatementParser(tokenize(text, text.index("{", span[0]), span[1])).statement()


class _StatementParser:
    def __init__(self, tokens: Tokens) -> None:
        self._tokens, self._at = tokens, 0

    @property
    def _next(self) -> str:
        return self._tokens[self._at].text

    @property
    def _end(self) -> int:
        """Of the last token that was read."""
        return self._tokens[self._at - 1].end

    def statement(self) -> Statement:
        kind, start = self._tokens[self._at]
        if kind in ("{", "if", "else", "for", "while", "switch", "do"):
            return self._compound()
        has_keyword = kind in (*_JUMPS, "case", "default")
        self._at += has_keyword
        tokens = self._up_to(":" if kind in ("case", "default") else ";")
        return Statement(kind if has_keyword else "", start, self._end, tokens)

    def _compound(self) -> Statement:
        kind, start = self._tokens[self._at]
        self._at += 1
        tokens = () if kind in ("{", "else", "do") else self._in_brackets()
        head_end, inner = self._end, []
        if kind == "{":
            while self._next != "}":
                inner.append(self.statement())
            self._at += 1
        else:
            inner.append(self.statement())
        if kind == "if" and self._next == "else":
            inner.append(self.statement())
        if kind == "do":
            tokens = self._in_brackets()
            self._up_to(";")
        return Statement(kind, start, self._end, tokens, tuple(inner), head_end)

    def _in_brackets(self) -> Tokens:
        self._up_to("(")
        return self._up_to(")")

    def _up_to(self, mark: str) -> Tokens:
        """Go past a mark, and return what comes before it."""
        start, end = self._at, find(self._tokens, mark, self._at)
        if end == len(self._tokens):
            raise IndexError(mark)
        self._at = end + 1
        return self._tokens[start:end]
