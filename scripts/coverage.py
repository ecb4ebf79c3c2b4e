#!/usr/bin/env python3
"""List the lines of src/ that no test ran, from a build's gcov data. Fail below 95% of all lines.

A line of a kernel counts once, as run if any instruction set and scalar type ran it.
"""

import argparse
import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent / "src"
LEAST_PERCENT = 95


def lines_run(build: Path) -> dict[Path, dict[int, bool]]:
    command = ["gcov", "--json-format", "--stdout", *map(str, build.rglob("*.gcno"))]
    reports = subprocess.run(command, capture_output=True, check=True).stdout.splitlines()
    files: dict[Path, dict[int, bool]] = defaultdict(lambda: defaultdict(bool))
    for report in map(json.loads, reports):
        for file in report["files"]:
            lines = files[Path(report["current_working_directory"], file["file"]).resolve()]
            for line in file["lines"]:
                lines[line["line_number"]] |= line["count"] > 0
    return {path: lines for path, lines in files.items() if path.is_relative_to(SOURCE)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    files = lines_run(parser.parse_args().build)
    for path, lines in sorted(files.items()):
        if missed := [number for number, ran in sorted(lines.items()) if not ran]:
            print(f"{path.relative_to(SOURCE.parent)}:", *missed)
    flags = [ran for lines in files.values() for ran in lines.values()]
    percent = 100 * sum(flags) / len(flags)
    print(f"{sum(flags)} of {len(flags)} lines ran: {percent:.1f}%")
    sys.exit(percent < LEAST_PERCENT)


if __name__ == "__main__":
    main()
