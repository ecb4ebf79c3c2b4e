#!/usr/bin/env python3
"""Time Matrix Market to CSR in libsprat-io and in SciPy (mmread, tocsr), with their peak memory.

Each read runs in a fresh process, in interleaved rounds, on the same number of threads. Memory is
the growth of the peak resident set, over the bytes of the CSR. The two results must agree.
"""

import argparse
import ctypes
import os
import statistics
import time
import zlib
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple


class Csr(ctypes.Structure):
    _fields_ = [
        ("rows", ctypes.c_int64),
        ("cols", ctypes.c_int64),
        ("scalar", ctypes.c_int),
        ("index", ctypes.c_int),
        ("row_ptr", ctypes.POINTER(ctypes.c_int32)),
        ("col_ind", ctypes.c_void_p),
        ("values", ctypes.c_void_p),
        ("rest", ctypes.c_int64 * 5),  # base, symmetry and reserved
    ]


class Reading(NamedTuple):
    seconds: float
    memory: float
    checksum: int


def peak_bytes() -> int:
    return 1024 * int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])


def summarise(seconds: float, grown: int, arrays: list[bytes]) -> Reading:
    return Reading(seconds, grown / sum(map(len, arrays)), sum(map(zlib.crc32, arrays)))


def with_sprat(file: Path, args: argparse.Namespace) -> Reading:
    os.environ["OMP_NUM_THREADS"] = str(args.threads)
    library, csr = ctypes.CDLL(str(args.library)), Csr()
    library.sprat_io_error.restype = ctypes.c_char_p
    before, start = peak_bytes(), time.perf_counter()
    if library.sprat_read_matrix(ctypes.byref(csr), bytes(file), None):
        raise ValueError(library.sprat_io_error().decode())
    seconds, grown = time.perf_counter() - start, peak_bytes() - before
    entries = csr.row_ptr[csr.rows]
    sizes = 4 * (csr.rows + 1), 4 * entries, (16 if csr.scalar else 8) * entries
    arrays = map(ctypes.string_at, (csr.row_ptr, csr.col_ind, csr.values), sizes)
    return summarise(seconds, grown, list(arrays))


def with_scipy(file: Path, args: argparse.Namespace) -> Reading:
    import scipy.io
    from scipy.io._fast_matrix_market import _fmm_core  # noqa: F401  (loaded before the clock starts)

    scipy.io._fast_matrix_market.PARALLELISM = args.threads
    before, start = peak_bytes(), time.perf_counter()
    a = scipy.io.mmread(file).tocsr()
    seconds, grown = time.perf_counter() - start, peak_bytes() - before
    values = a.data.astype(complex if a.dtype.kind == "c" else float)
    return summarise(seconds, grown, [a.indptr.tobytes(), a.indices.tobytes(), values.tobytes()])


def compare(file: Path, args: argparse.Namespace) -> None:
    rounds: list[list[Reading]] = [[], []]
    for _ in range(args.rounds):
        for readings, reader in zip(rounds, (with_sprat, with_scipy), strict=True):
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                readings.append(process.submit(reader, file, args).result())
    if len({reading.checksum for readings in rounds for reading in readings}) > 1:
        raise SystemExit(f"{file}: the two readers disagree")
    ours, theirs = (statistics.median(r.seconds for r in readings) for readings in rounds)
    our_memory, their_memory = (max(r.memory for r in readings) for readings in rounds)
    print(
        f"{file.name:24} {file.stat().st_size / 1e6:6.0f} {ours:8.3f} {theirs:8.3f}"
        f" {theirs / ours:8.2f} {our_memory:12.2f} {their_memory:12.2f}",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+", help="coordinate files under 2 GB as CSR")
    parser.add_argument("--library", type=Path, default="build/release/src/io/libsprat-io.so")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    print(f"{'file':24}     MB  Sprat s  SciPy s speed-up Sprat memory SciPy memory")
    for file in args.files:
        compare(file, args)


if __name__ == "__main__":
    main()
