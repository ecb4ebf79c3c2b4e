#!/usr/bin/env python3
"""Time whole solves, from a bare CSR matrix to a relative residual of 1e-8, beside the peers.

The tables are:
  jacobi   sprat.cg and sprat.bicgstab with M="jacobi", beside SciPy's with Jacobi
  factors  the same with "ic0" or "ilu0", beside SciPy's with ilupp's factors
  expert   IC(0)-CG in C, beside the expert's build on MKL
  lsqr     sprat.lsqr beside SciPy's, on the files of --tall
  small    systems of 1,000 rows, beside SciPy
  memory   the peak, the solver's own vectors included, over the bytes of CSR
  growth   the times per entry for the systems of --larger, over those for SYSTEMS

A speed-up is the peer's time over Sprat's. Where a peer's IC(0) breaks down, it gets the least
shift that works for free. Every answer is checked.
"""

import argparse
import json
import math
import os
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path
from typing import Any

import ilupp
import numpy as np
import scipy.sparse as sp
import sprat
from scipy.sparse import linalg

RTOL = 1e-8
MOST_STEPS = 30_000
Solve = Callable[[Any], tuple[Any, bool]]  # from a library to x, and whether it converged
Row = tuple[str, float, str]  # a name, the table's figure, and the details


@dataclass(frozen=True)
class System:
    file: Path
    method: str  # the name of SciPy's function

    @property
    def factors(self) -> str:
        return "ic0" if self.method == "cg" else "ilu0"


def header_of(file: Path) -> list[int]:
    return [int(number) for number in np.fromfile(file, "<i8", 5)]


def load(file: Path) -> tuple[Any, Any]:
    """The matrix of a file of make_suite.py, and a right-hand side."""
    rows, cols, entries, _, _ = header_of(file)
    indices = np.fromfile(file, "<i4", rows + 1 + entries, offset=40)
    values = np.fromfile(file, "<f8", offset=40 + indices.nbytes)
    a = sp.csr_matrix((values, indices[rows + 1 :], indices[: rows + 1]), (rows, cols))
    return a, np.random.default_rng(1).standard_normal(rows)


def is_definite(file: Path) -> bool:
    """Whether it is symmetric, and CG reaches the tolerance."""
    _, _, _, symmetric, _ = header_of(file)
    if not symmetric:
        return False
    a, b = load(file)
    if not (a.diagonal() > 0).all():
        return False
    return bool(sprat.cg(a, b, rtol=RTOL, M="ic0", maxiter=MOST_STEPS)[1] == 0)


def race(name: str, solve: Solve, check: Callable[[Any], bool], args: Any) -> Row:
    """Times Sprat's solve and SciPy's in turn. The figure is NaN unless both converge."""
    rounds: list[list[float]] = []
    while len(rounds) < args.rounds or sum(map(sum, rounds)) < args.seconds:
        rounds.append([])
        for solver, library in ("Sprat", sprat), ("SciPy", linalg):
            start = time.perf_counter()
            x, converged = solve(library)
            rounds[-1].append(time.perf_counter() - start)
            if not converged:
                return name, math.nan, f"{solver} does not converge in {MOST_STEPS} steps"
            if len(rounds) == 1 and not check(x):
                raise SystemExit(f"{name}: {solver}'s answer is wrong")
    ours, theirs = (1e3 * statistics.median(times) for times in zip(*rounds, strict=True))
    return name, theirs / ours, f"SciPy {theirs:9.2f} ms  Sprat {ours:9.2f} ms"


def jacobi_of(a: Any) -> Any:
    return linalg.LinearOperator(a.shape, partial(np.multiply, 1 / a.diagonal()), dtype=float)


def least_shifted(a: Any, b: Any) -> Any:
    """The matrix with the least shift of its diagonal for which ilupp's IC(0) exists."""
    for shift in [0, *1e-3 * 2.0 ** np.arange(20)]:
        shifted = sp.csr_matrix(a + shift * sp.diags(a.diagonal()))
        if np.isfinite(ilupp.IChol0Preconditioner(shifted) @ b).all():
            return shifted
    raise SystemExit("ilupp's IC(0) breaks down at any shift")


def race_square(name: str, a: Any, b: Any, method: str, M: str, args: Any) -> Row:
    make: Callable[[], Any] = partial(jacobi_of, a)
    if M == "ic0":
        make = partial(ilupp.IChol0Preconditioner, least_shifted(a, b))
    elif M == "ilu0":
        make = partial(ilupp.ILU0Preconditioner, a)

    def solve(library: Any) -> tuple[Any, bool]:
        options = {"rtol": RTOL, "maxiter": MOST_STEPS, "M": M if library is sprat else make()}
        x, info = getattr(library, method)(a, b, **options)
        return x, info == 0

    def solved(x: Any) -> bool:
        """SciPy tests only its estimate of the residual, which drifts."""
        return bool(np.linalg.norm(b - a @ x) <= 10 * RTOL * np.linalg.norm(b))

    return race(name, solve, solved, args)


def race_lsqr(name: str, a: Any, b: Any, args: Any) -> Row:
    def solve(library: Any) -> tuple[Any, bool]:
        x, stop = library.lsqr(a, b, atol=RTOL, btol=RTOL, iter_lim=MOST_STEPS)[:2]
        return x, stop in (1, 2)

    def is_least(x: Any) -> bool:
        """LSQR's estimate of |A| grows past the true norm in a long run."""
        r = b - a @ x
        return bool(np.linalg.norm(a.T @ r) <= 100 * RTOL * linalg.norm(a) * np.linalg.norm(r))

    return race(name, solve, is_least, args)


def in_c(file: Path, ways: list[str], args: Any, steps: int = MOST_STEPS) -> list[Any]:
    def run(rounds: int) -> list[Any]:
        command = [str(word) for word in (args.program, file, rounds, steps, *ways)]
        pinned = {"OMP_PROC_BIND": "true", **os.environ}
        lines = subprocess.check_output(command, env=pinned, text=True).splitlines()
        return [json.loads(line) for line in lines]

    runs = run(args.rounds)
    seconds = sum(way["setup"] + way["stepping"] for way in runs)
    return run(5) if args.rounds < 5 and args.rounds * seconds < args.seconds else runs


def jacobi(system: System, args: Any) -> Iterator[Row]:
    yield race_square(system.file.stem, *load(system.file), system.method, "jacobi", args)


def factors(system: System, args: Any) -> Iterator[Row]:
    yield race_square(system.file.stem, *load(system.file), system.method, system.factors, args)


def expert(system: System, args: Any) -> Iterator[Row]:
    runs = in_c(system.file, ["expert", "ic0"], args) if system.method == "cg" else []
    if len(runs) < 2:  # the program was built without MKL
        return
    if any(run["residual"] > 10 * RTOL for run in runs):
        raise SystemExit(f"{system.file.stem}: an answer is wrong: {runs}")
    theirs, ours = (run["setup"] + run["stepping"] for run in runs)
    parts = [
        f"{name} {1e3 * run['setup']:6.1f} + {1e3 * run['stepping']:7.1f} ms, {run['steps']} steps"
        for name, run in zip(("expert", "Sprat"), runs, strict=True)
    ]
    yield system.file.stem, theirs / ours, "  ".join(parts)


def memory(system: System, args: Any) -> Iterator[Row]:
    for run in in_c(system.file, ["jacobi", system.factors], args, steps=2):
        yield (
            f"{system.file.stem}, {run['way']}",
            run["peak_bytes"] / system.file.stat().st_size,
            "",
        )


def growth(system: System, args: Any) -> Iterator[Row]:
    files = system.file, args.larger / system.file.name
    if not files[1].exists():
        return
    size = header_of(files[1])[2] / header_of(files[0])[2]
    runs = [in_c(file, ["jacobi", system.factors], args, steps=60) for file in files]
    for small, large in zip(*runs, strict=True):
        name, details = f"{system.file.stem}, {small['way']}", f"at {size:.1f} times the entries"
        step = (large["stepping"] / large["steps"]) / (small["stepping"] / small["steps"])
        yield f"{name}, step", step / size, details
        yield f"{name}, set-up", large["setup"] / small["setup"] / size, details


def small_systems(args: Any) -> Iterator[Row]:
    """A grid takes many steps, and a random matrix with a heavy diagonal very few."""
    rng = np.random.default_rng(1)
    lines = [sp.diags([-1.0, 2.0, -1.0], [-1, 0, 1], (side, side)) for side in (25, 40)]
    scattered = sp.random(1000, 1000, 0.02, "csr", random_state=rng)
    heavy = sp.csr_matrix(scattered + scattered.T + 100 * sp.eye(1000))
    b = rng.standard_normal(1000)
    for name, a in ("grid", sp.kronsum(*lines, format="csr")), ("random", heavy):
        for method, M in ("cg", "jacobi"), ("cg", "ic0"), ("bicgstab", "ilu0"):
            yield race_square(f"{name}, {method}, {M}", a, b, method, M, args)
    yield race_lsqr("random, lsqr", scattered[:, :300], b, args)


def print_table(title: str, rows: Iterator[Row]) -> None:
    figures: list[float] = []
    for count, (name, figure, details) in enumerate(rows):
        if not count:
            print(f"\n{title}")
        if figure > 0:
            figures.append(figure)
        print(f"  {name:36} {figure:6.2f}  {details}".rstrip(), flush=True)
    if figures:
        mean, least, most = statistics.geometric_mean(figures), min(figures), max(figures)
        print(f"  {'geometric mean':36} {mean:6.2f}  from {least:.2f} to {most:.2f}")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("systems", type=Path, nargs="?", metavar="SYSTEMS", help="a folder of make_systems.py")
    add("--real", type=Path, help="a folder whose positive definite matrices are solved too")
    add("--most-rows", type=float, default=math.inf, help="leave out larger ones of those")
    add("--tall", type=Path, nargs="*", default=[], help="matrices for LSQR")
    add("--larger", type=Path, help="a folder of make_systems.py at a larger scale")
    add("--only", default="*", help="matrices between commas, with * and ?")
    add("--tables", default="*", help="tables, likewise")
    add("--rounds", type=int, default=3)
    add("--seconds", type=float, default=0.5, help="quick solves get more rounds to fill them")
    add("--program", type=Path, default="build/release/sprat-solves")
    return parser.parse_args()


def matches(name: str, patterns: str) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns.split(","))


def main() -> None:
    args = parse_arguments()

    def chosen(files: Any) -> list[Path]:
        return [file for file in sorted(files) if matches(file.stem, args.only) and file.exists()]

    def show(table: str, title: str, rows: Iterator[Row]) -> None:
        if matches(table, args.tables):
            print_table(title, rows)

    def inside(folder: Path | None, pattern: str) -> list[Path]:
        return chosen(folder.glob(pattern)) if folder else []

    generated = [System(file, "cg") for file in inside(args.systems, "spd-*.csr")]
    generated += [System(file, "bicgstab") for file in inside(args.systems, "transport*.csr")]
    real = [file for file in inside(args.real, "*.csr") if header_of(file)[0] <= args.most_rows]
    sets = {"systems": generated, "real": [System(f, "cg") for f in real if is_definite(f)]}
    for table, title in (
        (jacobi, "speed-up over SciPy with Jacobi"),
        (factors, "speed-up over SciPy with ilupp"),
        (expert, "speed-up over the expert's IC(0)-CG on MKL"),
    ):
        for name, systems in sets.items():
            show(table.__name__, f"{name}: {title}", (r for s in systems for r in table(s, args)))
    tall = (race_lsqr(file.stem, *load(file), args) for file in chosen(args.tall))
    show("lsqr", "LSQR: speed-up over SciPy", tall)
    show("small", "1,000 rows: speed-up over SciPy", small_systems(args))
    show("memory", "peak memory over CSR", (r for s in generated for r in memory(s, args)))
    if args.larger:
        show(
            "growth",
            "growth of the time per entry",
            (r for s in generated for r in growth(s, args)),
        )


if __name__ == "__main__":
    main()
