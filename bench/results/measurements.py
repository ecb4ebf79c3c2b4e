"""What `make results` measures, most important first. page.md.in refers to these names."""

from dataclasses import dataclass

REAL = "a folder of real matrices"


@dataclass(frozen=True)
class Measurement:
    """A shell command, and the beginnings of the lines in its output that hold figures.

    In such a line {case} is a matrix's name, and {phrase} a name of words between commas. Any
    other {key} is a number, and {_} one that is not kept.
    A command without lines writes the file $TSV, as sprat-peers does.
    """

    name: str
    command: str
    lines: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()  # peers as machine.py names them, or REAL


def measurements(quick: bool) -> list[Measurement]:
    """With `quick`, each runs once and on small inputs, to check that it runs.

    A name with "-real" in it needs the real matrices. publish.py sets the commands' variables.
    """
    found: list[Measurement] = []

    def add(name: str, command: str, *lines: str, needs: tuple[str, ...] = ()) -> None:
        found.append(
            Measurement(name, command, lines, (*needs, REAL) if "-real" in name else needs)
        )

    def size(full: object, small: object = 1) -> object:
        return small if quick else full

    def contest(name: str, words: str, rounds: int, needs: tuple[str, ...] = ()) -> None:
        effort = size(f"--rounds {rounds}", "--rounds 1 --batch-ms 0.1")
        add(name, f"$PINNED $BUILD/sprat-{words} {effort} --tsv $TSV", needs=needs)

    def solves(name: str, words: str, rounds: int, needs: tuple[str, ...] = ("ilupp",)) -> None:
        effort = size(f"--rounds {rounds}", "--rounds 1 --seconds 0")
        timed = "{phrase} {ratio} SciPy {_} ms Sprat {milliseconds} ms"
        command = f"$PYTHON bench/solves/compare.py {words} {effort}"
        add(name, command, "{phrase} {ratio}", timed, needs=needs)

    def cores(name: str, words: str) -> None:
        add(name, f"$PINNED $BUILD/sprat-cores {words}/*.csr", "{case} {ratio}")

    def petsc(name: str, words: str, line: str) -> None:
        command = f"$MPIEXEC $BUILD/{words} -dll_append $PWD/$BUILD/libsprat_petsc.so"
        add(name, command, line, needs=("PETSc",))

    contest("product-large", "peers $LARGE", 11)
    contest("product-real", "peers $REAL", 21)
    contest("plans-systems", "peers $SYSTEMS --peers none", 1)
    with_mkl = ("ilupp", "MKL")
    tables = [("jacobi", ("ilupp",)), ("factors", ("ilupp",)), ("expert", with_mkl)]
    for table, needs in tables:
        solves(f"{table}-systems", f"$SYSTEMS --tables {table}", 3, needs)
    five = "$SYSTEMS/spd-{fem-*,softbody,diffusion7,hpcg27}.csr"
    ratio_third = "{case} {_} {_} {ratio}"
    petsc("petsc-solve", f"bench-petsc-solve {five} -rounds {size(3)}", ratio_third)
    contest("product-large-1", "peers $LARGE --threads 1", 7)
    contest("product-real-1", "peers $REAL --threads 1", 15)
    for table, needs in tables:
        solves(f"{table}-real", f"--real $REAL --most-rows 1000000 --tables {table}", 1, needs)

    for kind in "lower", "symmetric":
        contest(kind, f"sweeps {kind} $SYSTEMS $REAL", 7)
    for kind in "cholesky", "diagonal":
        add(
            f"eigen-{kind}",
            f"$PINNED $BUILD/bench-eigen {kind} 1 {five}",
            "{case} eigen {_} {_} {_} {ratio}",
            "{case} eigen-natural {_} {_} {_} {natural}",
            needs=("Eigen",),
        )
    add(
        "pyamg",
        "$PYTHON bench/adapters/multigrid.py"
        f" $SYSTEMS/spd-{{fem-poisson,diffusion7,hpcg27,poisson5}}.csr --rounds {size(2)}",
        "{case} {_} {_} {_} {_} {cycle} {_} {_} {solve} {whole}",
        needs=("PyAMG",),
    )
    add(
        "svd",
        f"$PYTHON bench/adapters/wide_jobs.py svd $SYSTEMS/counts.csr --rounds {size(5)}",
        "{case} SciPy {_} s Sprat {_} s speed-up {ratio}",
        needs=("scikit-learn",),
    )
    add(
        "graph-real",
        f"$TORCH bench/adapters/wide_jobs.py graph $GRAPHS --steps 5 --rounds {size(3)}",
        "{case} PyTorch {_} s stored {_} s Sprat {_} s speed-up {ratio} {stored}",
        needs=("PyTorch",),
    )
    add(
        "python-real",
        f"$PYTHON bench/adapters/against_scipy.py products $REAL/*.csr --rounds {size(15)}",
        "{case} {_} {_} {ratio}",
        "100 rows {_} {_} {small}",
    )

    mkl = ("MKL",)
    blocks = "--peers mkl,mkl-opt --most-gb 2 --vectors"
    for scalar in "f64", "f32":
        contest(f"rows-real-{scalar}", f"peers $REAL --scalar {scalar} {blocks} 8,32,128", 5, mkl)
    cores("cores-real", "product 16 $REAL")
    cores("cores-large", "product 64 $LARGE")
    contest("transpose", "peers $LARGE $REAL --op transpose --peers mkl,mkl-opt", 3, mkl)
    cores("scatter-large", "scatter $THREADS $LARGE")
    for measure in "scatter", "borrowed", "first", "first-csr", "loop":
        cores(f"{measure}-real", f"{measure} $THREADS $REAL")
    for kind in "lower", "symmetric":
        contest(f"{kind}-1", f"sweeps {kind} $SYSTEMS $REAL --threads 1", 5)
    tall = "$LARGE/regression.csr $REAL/Maragal_6.csr"
    solves("lsqr", f"--tall {tall} --tables lsqr", 1)
    solves("small", "--tables small", 3)
    solves("memory", "$SYSTEMS --tables memory", 1)

    contest("columns-real", f"peers $REAL --layout col {blocks} 8,32", 3, mkl)
    contest("pair-real", "peers $REAL --peers none --vectors 2", 5)
    contest("rows-large-f32", f"peers $LARGE --scalar f32 {blocks} 8,32", 3, mkl)
    for kind in "ic0", "ilu0":
        contest(kind, f"sweeps {kind} $SYSTEMS $REAL", 5)

    body, plan = "$SCRATCH/body.mtx", "$SCRATCH/body.sprat"
    add(
        "read",
        f"$BUILD/sprat gen softbody {size('100k', '1k')} -o {body} &&"
        f" $PYTHON bench/read.py {body} --threads $THREADS --rounds {size(3)}",
        "{case} {megabytes} {_} {_} {ratio} {memory} {scipy_memory}",
    )
    saved = f"$PINNED $BUILD/sprat-saved {{}} {plan} $LARGE/softbody.csr"
    add("load", saved.format("load"), "{case} loads in {_} ms, {ratio}")
    add(
        "stream",
        f"{saved.format('stream')} && $PYTHON bench/saved/cold.py $BUILD/sprat {plan}",
        "{case} {megabytes} MB; moves {moved}x the plan and the vectors; {_} ms trusted: {trusted}"
        " of the same plan resident, {default} of the default plan; checked: {checked}",
        "The command takes {_} s: {cold}",
    )
    example = "$PINNED $BUILD/examples"
    add(
        "softbody",
        f"{example}/softbody {size(8000, 100)} 45",
        "{nodes} nodes, {_} tetrahedra: {steps} steps took {seconds}",
        "The solves took {solves} s and {iterations}",
    )
    add(
        "least-squares",
        f"$BUILD/sprat gen random {size('300000x100000', '300x100')} -o $SCRATCH/tall.mtx &&"
        f" {example}/lsqr $SCRATCH/tall.mtx",
        "{steps} steps took {seconds}",
    )
    add(
        "lanczos",
        f"$BUILD/sprat gen softbody {size('20k', 100)} -o {body} && {example}/lanczos {body}",
        "Sprat {seconds} s, {steps}",
        "Speed-up of the whole run: {ratio}x",
    )
    eight = "$LARGE/{softbody*,flow5x5,*-tet,hpcg27,poisson5,convect7}.csr"
    petsc("petsc-product", f"bench-petsc {eight}", "{case} {_} {_} {_} {_} {ratio}")
    cores("setup-large", "setup 64 $LARGE")
    return found
