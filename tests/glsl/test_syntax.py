"""Tokens, declarations, statements and expressions."""

import pytest

from renderer.glsl.declarations import declarations_in
from renderer.glsl.expressions import MalformedError, parse
from renderer.glsl.syntax import body_of
from renderer.glsl.tokens import joined, spellings, tokenize


def bracketed(expression):
    parts = [expression.text or expression.kind, *map(bracketed, expression.operands)]
    return f"({' '.join(parts)})" if expression.operands else parts[0]


def test_numbers_and_operators_are_whole_tokens():
    assert spellings("a.x+=1.e-3f<<.5;0xFFu") == tuple("a . x += 1.e-3f << .5 ; 0xFFu".split())  # noqa: SIM905


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("a - b - c * -d", "(- (- a b) (* c (negate d)))"),
        ("a = b += c ? d : e", "(= a (+= b (? c d e)))"),
        ("f(a, b[i].xy) < 1 && !c", "(&& (< (f a (xy (index b i))) 1) (! c))"),
        ("float[](a, b)", "(list a b)"),
    ],
)
def test_precedence(text, tree):
    assert bracketed(parse(tokenize(text))) == tree


@pytest.mark.parametrize("text", ["", "a +", "(a", "a b", "f(a,,)", "a.", "(" * 5000])
def test_a_malformed_expression(text):
    with pytest.raises(MalformedError):
        parse(tokenize(text))


def test_declarations():
    text = """const int N = 2, AT = N * 2 - 1; layout(location = AT) flat out vec3[N] a, b;
        uniform struct L { vec3 p; } sun; precision highp float; float f(float);
        vec2[2] g(const in float x, out vec3 y[2]) { return x; }"""
    found = {each.name: each for each in declarations_in(text)}
    assert list(found) == ["N", "AT", "a", "b", "L", "sun", "g"]
    assert (found["b"].location, found["b"].array, found["b"].qualifiers) == (3, "[N]", "flat")
    assert (found["sun"].storage, found["sun"].type) == ("uniform", "L")
    assert found["g"].arguments == (("x", "float", "in"), ("y", "vec3[2]", "out"))


def test_an_else_belongs_to_the_nearest_if():
    text = "void f() { if (a) if (b) x(); else return; do y(); while (c); }"
    outer, loop = body_of(text, (0, len(text))).inner
    assert [each.kind for each in outer.inner] == ["if"]
    assert [each.kind for each in outer.inner[0].inner] == ["", "else"]
    assert (joined(loop.tokens), text[loop.start : loop.end]) == ("c", "do y(); while (c);")
