"""sprat solve. Each x is judged by a residual that is computed here."""

import json
import math
import os
import pty
import re
from pathlib import Path

import pytest
from running import BANNER, ROOT, number, parse, refusal, run, save, sprat


def market(rows, cols, entries):
    kind = "complex" if any(isinstance(v, complex) for v in entries.values()) else "real"
    lines = [
        f"{i + 1} {j + 1} {v.real!r}" + f" {v.imag!r}" * (kind == "complex") + "\n"
        for (i, j), v in entries.items()
    ]
    return BANNER.replace("real", kind) + f"{rows} {cols} {len(lines)}\n" + "".join(lines)


def band(below, middle, above, n=40):
    sides = {(i + 1, i): below for i in range(n - 1)} | {(i, i + 1): above for i in range(n - 1)}
    return market(n, n, {(i, i): middle * (1 + i % 3) for i in range(n)} | sides)


def solve(*words, status=0):
    found = json.loads(sprat("solve", *words, "--json", "-o", "x", status=status))
    return found, [number(line.split()) for line in Path("x").read_text().splitlines()]


def relative_residual(name, x, b):
    _, entries = parse(sprat("convert", name))
    r = list(b)
    for (i, j), value in entries.items():
        r[i] -= value * x[j]
    return math.sqrt(sum(abs(v) ** 2 for v in r) / sum(abs(v) ** 2 for v in b))


@pytest.mark.parametrize(
    "text, flags, method, why",
    [
        (band(-1, 2, -1), "", "cg", "symmetric"),
        (band(-1, 2, -1), "--preconditioner ic0 --rtol 1e-12", "cg", "symmetric"),
        (band(-1, 2, -1), "--method BiCGStab", "bicgstab", "--method"),
        (band(-1, 2, -1), "--float", "cg", "symmetric"),
        (band(-1, 3, 0.5), "", "bicgstab", "not symmetric"),
        (band(-1, -3, -1), "--preconditioner ilu0", "bicgstab", "diagonal"),
        (band(1j, 3, -1j), "", "cg", "Hermitian"),
    ],
    ids=range(7),
)
def test_the_method_fits_the_matrix_and_x_solves_it(text, flags, method, why):
    found, x = solve(save("a", text), *flags.split())
    assert (found["method"], found["converged"]) == (method, True) and why in found["why"]
    tolerance = 1e-5 if "float" in flags else 1e-12 if "rtol" in flags else 1e-8
    residual = relative_residual("a", x, [1] * 40)
    assert residual <= tolerance
    assert found["relative_residual"] == pytest.approx(residual, abs=tolerance / 20)


def test_a_real_matrix_takes_a_complex_b():
    b = [complex(i, 1) for i in range(40)]
    _, x = solve(save("a", band(-1, 2, -1)), save("b", "".join(f"{v}\n" for v in b)))
    assert relative_residual("a", x, b) <= 1e-8


def test_least_squares():
    save("a", market(2, 1, {(0, 0): 1, (1, 0): 1}))
    found, x = solve("a", save("b", "1\n3\n"))
    assert (found["method"], x) == ("lsqr", pytest.approx([2]))
    assert solve("a", "b", "--damp", 2)[1] == pytest.approx([4 / 6])
    assert solve(save("s", "0 0 1\n"), "--damp", 1)[1] == pytest.approx([0.5])
    assert b"does not apply" in run("solve", "a", "b", "--preconditioner", "ic0").stderr


def test_x_and_the_summary_never_share_a_stream():
    save("a", market(2, 2, {(0, 0): 2, (1, 1): 4}))
    done = run("solve", "a")
    assert done.stdout == b"0.5\n0.25\n" and b"CG: the matrix is symmetric" in done.stderr
    done = run("solve", "a", "-o", "x")
    assert b"converged after 1 step" in done.stdout and not done.stderr
    assert json.loads(sprat("solve", "a", "--json"))["steps"] == 1


def test_nothing_to_solve():
    assert solve(save("a", BANNER + "0 0 0\n"))[1] == []
    assert solve(save("a", band(-1, 2, -1, 2)), save("b", "0 0\n"))[1] == [0, 0]


@pytest.mark.parametrize(
    "text, flags, outcome, advice",
    [
        (band(-1, 2, -1), "--max-steps 2", "step limit", "--preconditioner ic0"),
        (band(9, 1, 9), "", "not positive definite", "--method bicgstab"),
        (band(-1, 3, 0.5), "--method cg", "not symmetric", "--method bicgstab"),
        (band(-1, 2, math.nan), "", "not finite", "NaN"),
        (band(-1, 2.1, -1), "--float --rtol 1e-14", "stagnated", "without --float"),
    ],
    ids=range(5),
)
def test_not_converging_says_what_to_try(text, flags, outcome, advice):
    found, x = solve(save("a", text), *flags.split(), status=1)
    assert (found["converged"], found["outcome"]) == (False, outcome)
    assert len(x) == 40 and all(map(math.isfinite, x))
    assert advice in found["remedy"]
    assert advice in run("solve", "a", *flags.split(), status=1).stderr.decode()


@pytest.mark.parametrize("name", ["ssor", "IC0", "ILU0"])
def test_a_preconditioner_that_cannot_be_built_is_named(name):
    save("a", BANNER + "2 2 3\n1 1 1\n1 2 2\n2 1 2\n")
    message = refusal("solve", "a", "--preconditioner", name)
    assert f"{name.lower()} does not suit this matrix: row 1: " in message
    assert "rows count from 0" in message and "--preconditioner jacobi" in message


def test_an_unknown_preconditioner_is_refused_before_the_file_is_read():
    assert "not 'amg'" in refusal("solve", "absent", "--preconditioner", "amg", status=2)


@pytest.mark.parametrize("text", [band(-1, 2, -1), band(-1, 3, 0.5)], ids=["cg", "bicgstab"])
@pytest.mark.parametrize("preconditioner", ["none", "jacobi"])
def test_the_plain_loops_run_the_same_method(text, preconditioner):
    found, _ = solve(save("a", text), "--compare", "--preconditioner", preconditioner)
    assert found["plain"]["relative_residual"] <= 1e-8
    assert found["plain"]["steps"] == pytest.approx(found["steps"], abs=2)
    assert found["speedup"] == pytest.approx(found["plain"]["seconds"] / found["seconds"], 1e-4)


def test_the_manual_names_every_key():
    text = sprat(
        "solve", save("a", band(-1, 2, -1)), "--json", "--compare", "--max-steps", 1, status=1
    )
    manual = (ROOT / "docs/command.md").read_text()
    assert not [key for key in re.findall(r'"(\w+)":', text) if f"`{key}`" not in manual]


def test_a_terminal_sees_the_residual_fall():
    screen, terminal = pty.openpty()
    run("solve", save("a", band(-1, 2, -1)), "-o", "x", stderr=terminal)
    residuals = [float(r) for r in re.findall(rb"  residual (\S+)", os.read(screen, 4096))]
    assert len(residuals) > 4 and residuals == sorted(residuals, reverse=True)
    assert residuals[-1] <= 1e-8


@pytest.mark.parametrize(
    "flags, cause",
    [
        ("--method gmres", "cg, bicgstab or lsqr"),
        ("--preconditioner amg", "amg"),
        ("--rtol 0", "above 0"),
    ],
)
def test_bad_usage(flags, cause):
    assert cause in refusal("solve", save("a", "0 0 1\n"), *flags.split(), status=2)
