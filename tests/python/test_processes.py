"""Threads, processes and files."""

import copy
import multiprocessing
import operator
import os
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse as sp
import sprat
from numpy.testing import assert_allclose, assert_array_equal

N = 40_000
rng = np.random.default_rng(4)
a = sp.diags_array(rng.standard_normal((7, N)), offsets=[-200, -9, -1, 0, 1, 9, 200], shape=(N, N))
x = rng.standard_normal(N)
reads_proc = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")


@pytest.mark.parametrize("form", ["csr", "csc", "coo", "dia"])
@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda A: pickle.loads(pickle.dumps(A))])
def test_a_copy_has_the_same_bits_and_takes_updates(form, duplicate):
    given = a.asformat(form)
    A = sprat.tune(given)
    B, transposed = duplicate((A, A.T))
    assert_array_equal(B @ x, A @ x)
    B.update_values(2 * given.data)
    assert_allclose(transposed @ x, 2 * (a.T @ x), atol=1e-12)
    assert_allclose(A @ x, a @ x, atol=1e-12)


@pytest.mark.skipif(np.__version__ < "2", reason="the pickle holds arrays of NumPy 2")
def test_a_pickle_of_release_1_0_0_opens_whole():
    """It holds a complex64 DIA matrix, and a pair of views of the operator tuned from it."""
    given, A, adjoint = pickle.loads(Path(__file__).with_name("1.0.0.pickle").read_bytes())
    data, offsets, shape = (np.array(part) for part in given)
    for factor in 1, 2j:
        want = sp.dia_array((factor * data, offsets), tuple(shape)).toarray()
        assert_array_equal(A @ np.eye(shape[1]), want)
        assert_array_equal(adjoint @ np.eye(shape[0], dtype="f4"), want.T.conj())
        A.update_values(2j * data)


@pytest.mark.skipif(np.__version__ < "2", reason="the pickle holds arrays of NumPy 2")
def test_a_pickle_of_release_1_1_0_opens_whole():
    """It holds each kind of object that 1.1.0 made picklable, all from one Hermitian matrix."""
    kept = pickle.loads(Path(__file__).with_name("1.1.0.pickle").read_bytes())
    want, identity = np.array([[4, 1j, 0], [-1j, 5, 2], [0, 2, 6]]), np.eye(3)
    for name, dense in ("csr_array", want), ("transpose", want.T):
        for _ in range(20):  # until it is tuned
            assert_array_equal(kept[name] @ identity, dense)
        assert kept[name].info.entries == 7 and kept[name].info.threads == 1

    A = kept["single triangle"]  # from CSC, with values_change
    for factor in 1, 3:
        assert_array_equal(A @ identity, factor * want)
        assert_array_equal(A @ identity.astype("f4"), factor * want)
        A.update_values(3 * sp.csc_array(want).data)

    x, info = kept["result"]
    assert_allclose(want @ x, [1, 2, 3])
    assert (info, info.steps) == (0, 3) and info.residual < 1e-12 and "tolerance" in info.reason
    assert kept["operator info"].entries == kept["sweep info"].entries == 7
    assert kept["sweep info"].shift == kept["solver info"].shift == 0


def test_save_and_load(tmp_path):
    given, file = a.tocsc(), tmp_path / "größe 1.sprat"
    A = sprat.tune(given, force="slices")
    A.save(file)
    B = sprat.load(str(file))
    assert B.info.plan == A.info.plan
    assert_array_equal(B @ x, A @ x)
    B.update_values(-given.data)
    assert_allclose(B @ x, -(a @ x), atol=1e-12)

    with pytest.raises(ValueError, match="view"):
        A.T.save(file)
    with pytest.raises(OSError, match="absent"):
        A.save(tmp_path / "absent" / "a")
    with pytest.raises(FileNotFoundError, match="absent"):
        sprat.load(tmp_path / "absent")
    file.write_bytes(file.read_bytes()[:-9])
    with pytest.raises(ValueError):
        sprat.load(file)


@pytest.mark.parametrize(
    "method", sorted({"fork", "spawn"} & {*multiprocessing.get_all_start_methods()})
)
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_multiprocessing_after_threads_have_run(method):
    A = sprat.tune(a, threads=2)
    want = A @ x
    with multiprocessing.get_context(method).Pool(2) as pool:
        results = pool.starmap_async(operator.matmul, [(A, x)] * 4).get(timeout=120)
    assert_array_equal(results, [want] * 4)


def test_products_beside_updates_see_whole_matrices():
    given = a.tocsr()
    A = sprat.tune(given, threads=2)
    want = A @ x

    def work(n):
        if n % 10 == 0:
            A.update_values(given.data * (-1) ** (n // 10))
        return A @ x

    with ThreadPoolExecutor(4) as pool:
        for got in pool.map(work, range(100)):
            assert_allclose(got * np.sign(got @ want), want, atol=1e-12)


def test_the_gil_is_released():
    """With switching all but off, the other thread runs only when a call lets go of the GIL."""
    A, y = sprat.tune(a), np.empty(N)
    gate, ran, interval = threading.Lock(), [], sys.getswitchinterval()
    other = threading.Thread(target=lambda: ran.append(gate.acquire()))
    gate.acquire()
    other.start()
    sys.setswitchinterval(1000)
    try:
        gate.release()
        assert any(A.matvec(x, out=y) is y and ran for _ in range(20_000))
    finally:
        sys.setswitchinterval(interval)
        other.join()


COUNT_THREADS = """
import os, numpy as np, scipy.sparse as sp, sprat
from threadpoolctl import threadpool_limits
count = lambda: len(os.listdir("/proc/self/task"))
a, before = sp.eye_array(500_000, format="csr"), count()
with threadpool_limits(1):
    A = sprat.tune(a)
    want = A @ np.ones(500_000)
    print(A.info.threads, count() - before)
for limit in 2, None:
    with threadpool_limits(limit, "openmp"):
        assert (A @ np.ones(500_000) == want).all()
        print(A.info.threads, count() - before)
"""


@reads_proc
def test_threadpoolctl_limits_the_threads():
    """Under limits of 1, 2 and none: the threads that a product uses, and those started so far."""
    environment = os.environ | {"OMP_NUM_THREADS": "3", "OPENBLAS_NUM_THREADS": "1"}
    printed = subprocess.check_output([sys.executable, "-c", COUNT_THREADS], env=environment)
    assert printed.decode().splitlines() == ["1 0", "2 1", "3 2"]


PLACE_THREADS = """
import os, numpy as np, scipy.sparse as sp, sprat
two = set(sorted(os.sched_getaffinity(0))[:2])
os.sched_setaffinity(0, two)
a = sp.eye_array(500_000, format="csr")
for threads in 2, 3:
    sprat.tune(a, threads=threads, multiplies=1) @ np.ones(500_000)
    tasks = sorted(map(int, os.listdir("/proc/self/task")), key=lambda t: t != os.getpid())
    print(*(len(os.sched_getaffinity(task)) for task in tasks))
"""


@reads_proc
def test_workers_are_pinned_only_while_they_need_every_processor():
    if len(os.sched_getaffinity(0)) < 2:
        pytest.skip("it needs two processors")
    environment = os.environ | {"OMP_PROC_BIND": "false", "OPENBLAS_NUM_THREADS": "1"}
    printed = subprocess.check_output([sys.executable, "-c", PLACE_THREADS], env=environment)
    assert printed.decode().splitlines() == ["2 1", "2 2 2"]
