#!/usr/bin/env python3
"""Time the sprat package against SciPy, on .csr files of make_suite.py.

products: A @ x on each file, and on a matrix of 100 rows.
cg: a whole solve of each symmetric file, tuning included. Sprat also runs with BLAS held to one
thread, which shows what the idle threads of BLAS take from the products.
"""

import argparse
import statistics
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from timeit import Timer
from typing import Any

import numpy as np
import scipy.sparse as sp
import sprat
from threadpoolctl import threadpool_limits

rng = np.random.default_rng(1)


def read(file: Path) -> sp.csr_array:
    with file.open("rb") as stream:
        rows, cols, entries, _, _ = np.fromfile(stream, "<i8", 5)
        ptr, ind = np.fromfile(stream, "<i4", rows + 1), np.fromfile(stream, "<i4", entries)
        return sp.csr_array((np.fromfile(stream, "<f8", entries), ind, ptr), (rows, cols))


def medians(contenders: list[Callable[[], float]], rounds: int) -> list[float]:
    times = [[contender() for contender in contenders] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def time_product(timer: Timer) -> float:
    count = int(0.004 / timer.timeit(1)) + 1
    return timer.timeit(count) / count


def compare_products(name: str, a: sp.csr_array, rounds: int) -> float:
    tuned, x = sprat.tune(a), rng.standard_normal(a.shape[1])
    if not np.all(abs(tuned @ x - a @ x) <= 1e-12 * (abs(a) @ abs(x))):
        raise SystemExit(f"{name}: the products differ")
    timers = [Timer("a @ x", globals={"a": operator, "x": x}) for operator in (a, tuned)]
    theirs, ours = medians([partial(time_product, timer) for timer in timers], rounds)
    print(f"{name:28} {1e6 * theirs:9.1f} {1e6 * ours:9.1f} {theirs / ours:8.2f}", flush=True)
    return theirs / ours


def products(files: list[Path], rounds: int) -> None:
    print(f"{'':28}  SciPy us  Sprat us speed-up")
    small = rng.standard_normal((100, 100)) * (rng.random((100, 100)) < 0.05)
    compare_products("100 rows", sp.csr_array(small), rounds)
    ratios = [compare_products(file.stem, read(file), rounds) for file in files]
    print(f"geometric mean of the files {statistics.geometric_mean(ratios):.2f}")


def make_springs(a: sp.csr_array) -> None:
    """The entries become springs between the unknowns; a small mass makes the matrix definite."""
    a.data = -abs(a.data)
    a.setdiag(1.001 * (a.diagonal() - a.sum(axis=1)))


def time_solve(name: str, a: sp.csr_array, b: Any, tune: bool, blas: int | None) -> float:
    steps: list[None] = []
    with threadpool_limits(blas, "blas"):
        start = time.perf_counter()
        operator = sprat.tune(a) if tune else a
        ready = time.perf_counter() - start
        x, _ = sp.linalg.cg(operator, b, rtol=1e-8, callback=lambda _: steps.append(None))
        seconds = time.perf_counter() - start
    if not np.linalg.norm(a @ x - b) < 2e-8 * np.linalg.norm(b):
        raise SystemExit(f"{name} did not solve the system")
    print(f"{name:24} {len(steps):4} iterations  set-up {ready:.3f} s  in all {seconds:.3f} s")
    return seconds


def cg(files: list[Path], rounds: int) -> None:
    ways = ("scipy", False, None), ("sprat", True, None), ("sprat, one BLAS thread", True, 1)
    for file in files:
        a = read(file)
        make_springs(a)
        b = rng.standard_normal(a.shape[0])
        solves: list[Callable[[], float]] = [partial(time_solve, n, a, b, *way) for n, *way in ways]
        theirs, ours, alone = medians(solves, rounds)
        print(f"{file.stem}: speed-up {theirs / ours:.2f}; one BLAS thread {theirs / alone:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("what", choices=["products", "cg"])
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    (cg if args.what == "cg" else products)(args.files, args.rounds)


if __name__ == "__main__":
    main()
