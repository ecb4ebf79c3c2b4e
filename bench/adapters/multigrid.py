#!/usr/bin/env python3
"""Time PyAMG's smoothed aggregation with and without sprat.accelerate, on .csr files.

It times V-cycles of ml.solve from a zero guess, and PyAMG's CG to 1e-8 with the cycle as
preconditioner. The whole job is PyAMG's set-up, accelerate and one such solve.
"""

import argparse
import statistics
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import pyamg
import sprat
from against_scipy import medians, read, rng


def timed(job: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    result = job()
    return time.perf_counter() - start, result


def time_solves(hierarchies: list[Any], rounds: int, **options: Any) -> list[float]:
    b, results = rng.standard_normal(hierarchies[0].levels[0].A.shape[0]), []

    def solve(ml: Any) -> float:
        seconds, x = timed(partial(ml.solve, b, **options))
        results.append(x)
        return seconds

    seconds = medians([partial(solve, ml) for ml in hierarchies], rounds)
    if not all(abs(x - results[0]).max() <= 1e-6 * abs(results[0]).max() for x in results):
        raise SystemExit("the iterates differ")
    return seconds


def compare(file: Path, cycles: int, rounds: int) -> list[float]:
    set_up, ml = timed(partial(pyamg.smoothed_aggregation_solver, read(file)))
    accelerating, fast = timed(partial(sprat.accelerate, ml))
    cycle = [s / cycles for s in time_solves([ml, fast], rounds, maxiter=cycles, tol=1e-30)]
    solve = time_solves([ml, fast], rounds, accel="cg", tol=1e-8)
    whole = (set_up + solve[0]) / (set_up + accelerating + solve[1])
    print(f"{file.stem:20} {set_up:8.2f} {accelerating:10.2f}", end="")
    for theirs, ours in cycle, solve:
        print(f" {1e3 * theirs:9.1f} {1e3 * ours:9.1f} {theirs / ours:8.2f}", end="")
    print(f" {whole:9.2f}", flush=True)
    return [cycle[0] / cycle[1], solve[0] / solve[1], whole]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--cycles", type=int, default=5)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    print(f"{'':20} {'set-up, s':^19} {'a cycle, ms':^28} {'a solve, ms':^28} whole job")
    print(f"{'':20}    PyAMG accelerate" + "     PyAMG     Sprat speed-up" * 2 + "  speed-up")
    ratios = [compare(file, args.cycles, args.rounds) for file in args.files]
    means = [statistics.geometric_mean(column) for column in zip(*ratios, strict=True)]
    print("geometric means", *(f"{mean:.2f}" for mean in means))


if __name__ == "__main__":
    main()
