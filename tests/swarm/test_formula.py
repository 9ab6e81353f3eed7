"""The formula language, against Python's own parser and NumPy."""

import ast
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy import special, stats

from swarm.errors import InputError
from swarm.formula import fusion
from swarm.formula.compiler import Compiler
from swarm.formula.functions import FUNCTIONS
from swarm.formula.parser import parse
from swarm.formula.printer import Printer, define, indented
from swarm.numerics.rebinding import IN_PYTHON, Rebinding

NUMPY = {name: getattr(np, name, None) for name in FUNCTIONS}
NUMPY |= {"erf": special.erf, "lgamma": special.gammaln, "len": len, "pi": np.pi, "e": np.e}
NUMPY |= {name: getattr(special, name) for name in ("erfc", "digamma", "j0", "j1", "i0", "i1")}
NUMPY |= {
    "sigmoid": special.expit,
    "gaussian": lambda x, centre, sigma: stats.norm.pdf(x, centre, abs(sigma)),
    "lorentzian": lambda x, centre, gamma: stats.cauchy.pdf(x, centre, abs(gamma)),
    "voigt": lambda x, centre, s, gamma: special.voigt_profile(x - centre, abs(s), abs(gamma)),
}


def evaluate(formula, a=0.0, v=(1.0, 2.0, 3.0), **let):
    compiler = Compiler({"a": (), "v": (len(v),)}, {"a b": np.array([2.0, 4.0, 6.0])})
    compiler.define(let)
    return compiler.program(compiler.value(formula))(np.array([[a, *v]]).T.copy())[:, 0].tolist()


def texts(leaves, operators, wrappers):
    def grow(inner):
        joined = st.tuples(inner, st.sampled_from(operators), inner).map(" ".join)
        return joined | st.builds(str.format, st.sampled_from(wrappers), inner)

    return st.recursive(st.sampled_from(leaves), grow, max_leaves=12)


def bracketed(node):
    if node.kind == "group":
        return bracketed(node.children[0])
    parts = [bracketed(child) for child in node.children]
    if len(parts) == 2:
        return f"({parts[0]} {node.text} {parts[1]})"
    return f"({node.text}({parts[0]}))" if parts else node.text


@settings(max_examples=400)
@given(
    texts(["a", "2", "1e-3"], ["+", "-", "*", "/", "//", "%", "**", "^"], ["({})", "-{}", "f({})"])
)
def test_precedence_is_pythons(text):
    ours, pythons = ast.parse(bracketed(parse(text))), ast.parse(text.replace("^", "**"))
    assert ast.dump(ours) == ast.dump(pythons)


FORMULAS = texts(
    ["a", "v", "v[0]", "v[-1]", "v[::-1]", "c", "2.0", "0.3", "pi"],
    ["+", "-", "*", "/"],
    [
        *("({})", "-{}", "({})**2", "({})**-3", "sin({})", "tanh({})", "sqrt(abs({}))", "atan({})"),
        *("sum({})", "prod({})", "mean({})", "max({})", "cumsum(v + {})", "minimum({}, a)"),
        *("where(v > a, {}, 0.3)", "exp(cos({}))", "(v + {})[1]"),
    ],
)


@settings(max_examples=400)
@given(FORMULAS, st.sampled_from([1, 3, 300]), st.sampled_from([1, 7, 300]))
def test_values_are_numpys_at_any_batch_and_vector_size(text, size, count):
    assume(size > 1 or "[1]" not in text)
    random = np.random.default_rng(size + count)
    points, c = random.uniform(0.5, 1.5, (1 + size, count)), random.uniform(0.5, 1.5, size)
    compiler = Compiler({"a": (), "v": (size,)}, {"c": c})
    ours = compiler.program(compiler.value(text))(points)[:, -1]

    def by_numpy(wobble):
        names = {"a": points[0, -1] * wobble, "v": points[1:, -1] / wobble, "c": c * wobble}
        with np.errstate(all="ignore"), suppress(ArithmeticError):
            return np.ravel(eval(text, NUMPY | names))
        return np.nan

    right = by_numpy(1.0)
    assume(np.all(abs(right) < 1e9) and np.allclose(right, by_numpy(1 + 1e-13), 1e-9, 1e-11))
    np.testing.assert_allclose(ours, right, rtol=1e-8, atol=1e-10)


@pytest.mark.parametrize("name", sorted(FUNCTIONS.keys() - {"arange", "roll", "interp"}))
def test_every_function_matches_numpy_on_variables_and_constants(name):
    v = [-0.7, 0.25, 1.5]
    count = next(count for count in (1, 2, 3, 4) if count in FUNCTIONS[name].counts)
    arguments = ["{0}", "{0}[::-1]", "2*{0}", "{0}/2"][:count]
    call = f"{name}({', '.join(arguments)})"
    with np.errstate(all="ignore"):
        right = np.ravel(eval(call.format("v"), NUMPY | {"v": np.array(v)}))
    for vector in ("v", str(v)):
        np.testing.assert_allclose(evaluate(call.format(vector), v=v), right, rtol=1e-14)


@pytest.mark.parametrize(
    ("formula", "right"),
    [
        ("-2^2 + 2^3^2", [508]),
        ("1 < v <= 2", [0, 1, 0]),
        ("v == 2 or not v < 3", [0, 1, 1]),
        ("`a b` / v", [2, 2, 2]),
        ("[[1, 0, 1], [0, 2, 0]] @ v", [4, 4]),
        ("[10, 20, 30][v[0]]", [20]),
        ("arange(1, 6, 2) % v", [0, 1, 2]),
        ("2 × v[1] − 1", [3]),
        ("+".join(["v[0]"] * 3_000), [3_000]),
    ],
    ids=lambda value: str(value)[:30],
)
def test_known_values(formula, right):
    assert evaluate(formula) == right


@pytest.mark.parametrize(
    "text",
    [
        *("D[1, 2]", "D[1][2]", "D[:, 0]", "D[1:, ::2]", "D[-1]", "D[p, roll(p, 1)]", "D[p[0], :]"),
        *("D[p][:, p]", "M[1, p]", "M[:, p[0]]", "M[[1, 0], [0, 2]]", "M*v + D[:2]", "M[0][1:]"),
        *(
            "sum(M, 0)",
            "sum(M, 1)",
            "mean(M, 1)",
            "min(M, 0)",
            "max(M, 1)",
            "max(D*v, 0)",
            "sum(M)",
        ),
        *("M @ v", "v[:2] @ M", "M @ D", "D[:, :2] @ M", "interp(v - 1, [0, 1, 1.5], [4, 2, 7])"),
        *("real((v + 2j)/(1j*v - 3))", "imag((v*1j + 1)**-1.5)", "angle(conj(exp(1j*v)))"),
        *("abs(sum(sqrt(-v + 1j)))", "imag(2**(1j*v) + log(v - 1j))", "real((v + 1j) @ (v - 2j))"),
        *(f"imag({f}(v + 0.5j)*(1 + 2j))" for f in ("sin", "cos", "tan", "sinh", "cosh", "tanh")),
    ],
)
def test_matrices_and_complex_numbers_are_numpys(text):
    random = np.random.default_rng(0)
    given = {
        "M": random.normal(size=(2, 3)),
        "v": random.uniform(1, 3, 3),
        "p": np.array([2, 0, 1]),
    }
    table = {"D": random.normal(size=(3, 3))}
    compiler = Compiler({name: value.shape for name, value in given.items()}, table)
    point = np.concatenate([value.ravel() for value in given.values()])
    for lanes in (1, 9):
        ours = compiler.program(compiler.value(text))(np.tile(point[:, None], lanes))[:, -1]
        np.testing.assert_allclose(ours, np.ravel(eval(text, NUMPY | given | table)), 1e-13)


def test_two_pairs_of_brackets_are_one_and_an_index_never_runs_into_the_next_row():
    table = {"D": [[1, 2, 3], [4, 5, 6], [7, 8, 9]]}
    assert evaluate("D[v][roll(v, 1)]", v=(0, 1, 2), **table) == [3, 4, 8]
    assert np.isnan(evaluate("D[0, a]", a=3.0, **table))


def test_text_is_compared_by_its_label():
    compiler = Compiler({"m": (), "n": ()}, labels={"m": ["iron", "tin"], "n": ["tin", "lead"]})
    texts = ['m == "tin"', "'iron' != m", "m == n", "[7.9, 7.3][m]"]
    found = compiler.program(*map(compiler.value, texts))(np.array([[0.0, 1], [0, 0]]))
    assert found.tolist() == [[0, 1], [0, 1], [0, 1], [7.9, 7.3]]
    for text, message in {'m == "Tin "': "did you mean 'tin'", "m + 1": "only be compared"}.items():
        with pytest.raises(InputError, match=message):
            compiler.value(text)


def test_nan_is_never_hidden():
    for formula in ("minimum(a, 1)", "maximum(1, a)", "max(v + [0, a, 0])", "0*a", "v[a]"):
        assert np.isnan(evaluate(formula, a=np.nan)).all()


def test_a_scaled_difference_keeps_its_digits():
    assert evaluate("3*(a - 1e8)", a=1e8 + 2**-20) == [3 * 2**-20]


def test_definitions_come_in_any_order_but_no_circle():
    assert evaluate("p", a=1.0, p="2*q", q="a + 1") == [4]
    with pytest.raises(InputError, match="defined by itself"):
        evaluate("p", p="q", q="p")


@pytest.mark.parametrize(
    ("formula", "position", "message"),
    [
        ("a + sqr(a)", 4, "did you mean 'sqrt'"),
        ("1 + aa", 4, "did you mean 'a'"),
        ("2a", 1, "an operator"),
        ("(a + 1", 6, "the formula ends"),
        ("v[3]", 1, "not one of 0 to 2"),
        ("v + v[1:]", 2, "lengths 2 and 3"),
        ("a = 1", 2, "=="),
        ("np.sin(a)", 2, "no prefix"),
        ("__import__('os')", 0, "text can only be compared"),
        ("1e999", 0, "too large"),
        ("sum(arange(1e12))", 4, "1,000,000"),
        ("(" * 101 + "a" + ")" * 101, 101, "formula_depth"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_errors_point_at_the_fault(formula, position, message):
    with pytest.raises(InputError, match=message) as caught:
        evaluate(formula)
    assert caught.value.position == position


TOKENS = [*"av()[],:+-*/^@<`. 10", "sum", "where", "arange", "len", "min", "**", "[[1,2],[3,4]]"]
TOKENS += ["1j", "'a'", "==", "roll(", "interp(", "sum(", "[v,v]"]


@settings(max_examples=1500)
@given(st.lists(st.sampled_from(TOKENS), max_size=9).map("".join) | st.text(max_size=9))
def test_any_text_gives_numbers_or_an_input_error(text):
    with suppress(InputError):
        assert len(evaluate(text)) > 0


def program_and_points(text, size, count):
    random = np.random.default_rng(size + count)
    compiler = Compiler({"a": (), "v": (size,)}, {"c": random.uniform(-2, 2, size)})
    return compiler.program(compiler.value(text)), random.uniform(-2, 2, (1 + size, count))


def fused_outputs(program, points, machine):
    outputs = np.empty((program.rows, points.shape[1]))
    given = program.code, program.constants, program.scratch, program.tile, points, outputs
    machine(*given, 0, points.shape[1])
    return outputs


@settings(max_examples=300)
@given(FORMULAS, st.sampled_from([2, 5]))
def test_a_printed_formula_gives_the_machines_values(text, size):
    """Run by Python, which rounds differently, since compiling so many would take minutes."""
    program, points = program_and_points(text, size, 1)
    printer = Printer(program.listing)
    names = ", ".join(printer.outputs())
    lines = [*printer.setup.lines, *printer.body.lines, f"return [{names}]"]
    formula = Rebinding(IN_PYTHON)(define(indented("def formula(constants, inputs, lane)", *lines)))
    right = program(points).copy()
    assume(np.all(abs(right) < 1e9) and np.allclose(right, program(points * (1 + 1e-13)), 1e-9))
    with np.errstate(all="ignore"):
        np.testing.assert_allclose(formula(program.constants, points, 0), right[:, 0], 1e-8, 1e-10)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "size"),
    [
        ("sum((3*exp(-0.5*((c - a)/v[0])^2) + 0.1*c*a - tanh(c + 1) - abs(v)^(a/3))^2)", 1000),
        ("sum((v[1:] - mean(v)*c[:-1])^2) + sum(cos(7*v[::-1]) * sin(1e6*a*c))", 777),
        ("cumsum(v*v + a)/sum(where(v > a, sqrt(c*v), -v)) + max(v) + [c, 2*c, -c] @ v", 3),
        ("v[floor(a*2)] + interp(a, [-1, 0, 1], [3, 5, 4]) + sin(exp(exp(2*a)))*c[floor(a)]", 3),
        ("voigt(v, a, c, v - a)", 3),
    ],
)
def test_a_fused_loop_gives_the_machines_very_digits(text, size):
    program, points = program_and_points(text, size, 45)
    machine = fusion.fused(program.listing, program.tile == 1)
    for batch in (points, points / 4):  # with huge angles, and without
        np.testing.assert_array_equal(fused_outputs(program, batch, machine), program(batch))


def test_a_voigt_profile_is_scipys_from_its_centre_to_its_far_tails():
    compiler = Compiler({"x": (), "gamma": ()})
    program = compiler.program(compiler.value("voigt(x, 0, 1, gamma)"))
    x, gamma = points = 10 ** np.random.default_rng(0).uniform(-4, 6, (2, 5_000))
    right = special.voigt_profile(x, 1, gamma)
    assert (abs(program(points)[0] - right) < 1e-13 * (right + 1 / np.hypot(x + 1, gamma))).all()
