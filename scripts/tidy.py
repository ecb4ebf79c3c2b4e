#!/usr/bin/env python3
"""Run clang-tidy on C and C++ sources, with the flags that the builds under build/ gave them.

A file that several targets compile, as the kernels are, is seen in the two that have been seen
least. A file that no build compiles is seen with the public headers alone.
"""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# What clang-tidy cannot take: a flag of gcc's, and another compiler's precompiled header.
FOREIGN = re.compile(r" -fcx-limited-range| -include \S*cmake_pch\.h(?!\S)")


@dataclass
class Compilation:
    file: Path
    directory: str
    arguments: list[str]


def compilations() -> dict[Path, dict[str, Compilation]]:
    """By file and by the folder of its object, which names the target. The release build wins."""
    found: dict[Path, dict[str, Compilation]] = defaultdict(dict)
    databases = ROOT.glob("build/*/compile_commands.json")
    for database in sorted(databases, key=lambda path: (path.parent.name != "release", path)):
        for entry in json.loads(database.read_text()):
            file = Path(entry["directory"], entry["file"]).resolve()
            arguments = shlex.split(FOREIGN.sub("", entry["command"]))
            target = os.path.dirname(arguments[arguments.index("-o") + 1])
            found[file].setdefault(target, Compilation(file, entry["directory"], arguments))
    return found


def choose(files: list[Path]) -> list[Compilation]:
    found, chosen = compilations(), []
    seen: Counter[str] = Counter()
    for file in files:
        targets = sorted(found[file], key=seen.__getitem__)[:2]
        seen.update(targets)
        bare = Compilation(file, str(ROOT), ["cc", "-Iinclude", "-c", str(file)])
        chosen += [found[file][target] for target in targets] or [bare]
    return chosen


def passes(compilation: Compilation) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        database = json.dumps([vars(compilation)], default=str)
        Path(folder, "compile_commands.json").write_text(database)
        command = ["clang-tidy", "--quiet", "--extra-arg=-w", "-p", folder, str(compilation.file)]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode:
        print(shlex.join(compilation.arguments), result.stdout + result.stderr, sep="\n")
    return result.returncode == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=lambda name: Path(name).resolve())
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(passes, choose(parser.parse_args().files)))
    print(f"clang-tidy: {sum(results)} of {len(results)} compilations are clean")
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
