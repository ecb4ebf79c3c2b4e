#!/usr/bin/env python3
"""Measure this build, and write docs/results.md, its chart and the README's table from that.

`make results` builds what this needs, and runs it in the repository's root. Raw output is kept in
a folder of build/results that belongs to this build and these matrices. What that folder already
holds is not measured again, so an interrupted run resumes.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import time
import zlib
from fnmatch import fnmatchcase
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from chart import chart
from figures import Figures, finite
from measurements import REAL, Measurement, measurements

HERE = Path(__file__).parent
BUILD, PACKAGE = Path("build/release"), Path("build/package")
HEADLINE = re.compile(r"(?<=<!-- make results: begin -->\n).*(?=<!-- make results: end -->)", re.S)


def folder_for(args: argparse.Namespace) -> Path:
    """It is named by a checksum of the code that is timed, and of the inputs' names."""
    code = [*BUILD.glob("**/libsprat*.so"), *PACKAGE.glob("sprat/*.py")]
    checksum = zlib.crc32(f"{args.large} {args.systems} {args.real} {args.quick}".encode())
    for file in sorted(code):
        checksum = zlib.crc32(file.read_bytes(), checksum)
    return Path(f"build/results/{checksum:08x}")


def graphs_in(folder: Path) -> list[Path]:
    """The five largest square matrices of under 400,000 rows: larger ones take PyTorch too long."""
    shapes = {file: np.fromfile(file, "<i8", 2) for file in folder.glob("*.csr")}
    square = {file: rows for file, (rows, cols) in shapes.items() if rows == cols < 400_000}
    return sorted(square, key=square.__getitem__)[-5:]


def variables(args: argparse.Namespace, threads: str, scratch: str) -> dict[str, str]:
    """The commands' environment. Python's threads are not pinned, as its users' are not."""
    return {
        **{name: value for name, value in os.environ.items() if not name.startswith("OMP_")},
        "PYTHONPATH": str(PACKAGE),
        "BUILD": str(BUILD),
        "THREADS": threads,
        "LARGE": str(args.large),
        "SYSTEMS": str(args.systems),
        "REAL": str(args.real or ""),
        "GRAPHS": " ".join(map(str, graphs_in(args.real))) if args.real else "",
        "SCRATCH": scratch,
        "TSV": f"{scratch}/figures.tsv",
        "PINNED": "env OMP_PROC_BIND=true",
        "PYTHON": sys.executable,
        "TORCH": f"env PYTHONPATH={PACKAGE}-torch {args.torch}",
        "MPIEXEC": f"{HERE / 'ranks'} {threads}",
    }


def run(measurement: Measurement, file: Path, environment: dict[str, str]) -> bool:
    """Shows the output as it comes. The raw file is written only if the command succeeds."""
    print(f"\n==== {measurement.name}: {measurement.command}", flush=True)
    start, printed = time.monotonic(), []
    command = ["bash", "-c", measurement.command]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        for line in process.stdout or ():
            print(line, end="", flush=True)
            printed.append(line)
    outcome = "FAILED after" if process.returncode else "took"
    print(f"==== {measurement.name} {outcome} {time.monotonic() - start:.0f} s", flush=True)
    if not process.returncode:
        output = "".join(printed) if measurement.lines else Path(environment["TSV"]).read_text()
        file.write_text(f"{measurement.command}\n{output}")
    return not process.returncode


def measure(args: argparse.Namespace, folder: Path) -> list[str]:
    """Returns the names of the measurements that failed."""
    import machine  # it needs the package, which writing the page does not

    facts = machine.describe(BUILD)
    peers = {**machine.peers(BUILD, args.torch), REAL: "given" if args.real else ""}
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "setting.json").write_text(json.dumps({"facts": facts, "peers": peers}, indent=1))
    failed = []
    with TemporaryDirectory(dir="build") as scratch:
        environment = variables(args, facts["threads"], scratch)
        for m in measurements(args.quick):
            file = folder / f"{m.name}.txt"
            wanted = is_named(m, args.again) if args.again else not file.exists()
            if wanted and all(peers[need] for need in m.needs) and not run(m, file, environment):
                failed.append(m.name)
    return failed


def is_named(measurement: Measurement, patterns: str) -> bool:
    return any(fnmatchcase(measurement.name, pattern) for pattern in patterns.split(","))


def write(figures: Figures, root: Path) -> None:
    page = figures.fill((HERE / "page.md.in").read_text())
    table = figures.fill((HERE / "headline.md.in").read_text())
    readme, found = HEADLINE.subn(lambda _: table, Path("README.md").read_text())
    if not found:
        sys.exit("README.md has lost the two comments between which its table goes")
    ratios = {
        group: [finite(figures.values(f"product-{group}{end}", "over_peer")) for end in ("", "-1")]
        for group in ("large", "real")
    }
    runs = [f"{figures.fact('threads')} threads", "1 thread"]
    (root / "docs").mkdir(parents=True, exist_ok=True)
    (root / "docs/results.md").write_text(page)
    (root / "docs/results.svg").write_text("\n".join(chart(runs, ratios)) + "\n")
    (root / "README.md").write_text(readme)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--large", type=Path, help="a folder of make_suite.py")
    add("--systems", type=Path, help="a folder of make_systems.py")
    add("--real", type=Path, help="a folder of make_suite.py --real")
    add("--torch", default="", metavar="PYTHON", help="an interpreter that has PyTorch")
    add("--again", metavar="NAMES", help="measure only these, anew; between commas, with * and ?")
    add("--from", dest="raw", type=Path, metavar="FOLDER", help="measure nothing: use this folder")
    add("--to", type=Path, default=Path(), metavar="FOLDER", help="write there, not in the root")
    add("--quick", action="store_true", help="one short round of each, to check that all runs")
    args = parser.parse_args()
    if not args.raw and not (args.large and args.systems):
        parser.error("give --large and --systems, or --from")
    if args.raw and not (args.raw / "setting.json").exists():
        parser.error(f"{args.raw} is not a folder of raw output, such as build/results/*")
    for pattern in args.again.split(",") if args.again else []:
        if not any(is_named(m, pattern) for m in measurements(args.quick)):
            parser.error(f"no measurement is named '{pattern}'; docs/results.md lists them")
    return args


def main() -> None:
    args = parse_arguments()
    folder = args.raw or folder_for(args)
    failed = [] if args.raw else measure(args, folder)
    write(Figures(folder, measurements(args.quick)), args.to)
    print(f"\nWrote {args.to / 'docs/results.md'} from {folder}")
    if failed:
        sys.exit(f"These failed, and the next run tries them again: {', '.join(failed)}")


if __name__ == "__main__":
    main()
