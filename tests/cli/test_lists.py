"""Lists and vectors as pandas, R, NumPy, KONECT, SNAP, Octave and PETSc write them."""

import pytest
from running import BANNER, dense, product, refusal, run, save

A = [[2, 0, 5], [0, 7.5, 0]]
PATTERN = [[1, 0, 1], [0, 1, 0]]
PADDED = [[2, 0, 5, 0], [0, 7.5, 0, 0], [0, 0, 0, 0]]
PATH = [[0, 1, 0], [1, 0, 1], [0, 1, 0]]
ENTRIES = "1 1 2\n1 3 5\n2 2 7.5\n"
OCTAVE = "# Created by Octave 7.3.0\n"


def octave(name, kind, body, **sizes):
    lines = "".join(f"# {key}: {size}\n" for key, size in sizes.items())
    return f"# name: {name}\n# type: {kind}\n{lines}{body}\n\n"


def petsc_matrix(name=""):
    return (
        f"%Mat Object: {name}1 MPI process\n%  type: seqaij\n% Size = 3 4 \n% Nonzeros = 3 \n"
        f"zzz = zeros(4,3);\nzzz = [\n{ENTRIES}3 4  0.0e+00\n];\n Mat_0 = spconvert(zzz);\n"
    )


def petsc_vector(body):
    return f"%Vec Object: 1 MPI process\n%  type: seq\nVec_1 = [\n{body}];\n"


SPARSE = octave("A", "sparse matrix", ENTRIES, nnz=3, rows=3, columns=4)
COLUMN = octave("x", "matrix", " 1\n 10.5\n 100\n", rows=3, columns=1)
OTHERS = octave("s", "scalar", "3\n") + octave("t", "string", "hello\n", elements=1, length=5)

MATRICES = {
    "pandas": (",user,item,rating\n0,0,0,2\n1,0,2,5\n2,1,1,7.5\n", A),
    "pandas, filtered": (",user,item\n4,0,0\n9,0,2\n7,1,1\n", PATTERN),
    "pandas, tabs": ("\tuser\titem\n4\t0\t0\n9\t0\t2\n7\t1\t1\n", PATTERN),
    "pandas, blanks": (" user item\n0 0 0\n1 0 2\n2 1 1\n", PATTERN),
    "pandas, numbered": (",0,1,2\n0,0.0,0.0,2.0\n1,0.0,2.0,5.0\n2,1.0,1.0,7.5\n", A),
    "pandas, no index": ("0,1,2\n0.0,0.0,2.0\n0.0,2.0,5.0\n1.0,1.0,7.5\n", A),
    "pandas, saved twice": (",Unnamed: 0,u,v\n0,0,0,0\n1,1,0,2\n2,2,1,1\n", PATTERN),
    "pandas, reset": ("index,u,v,w\n0,0,0,2\n1,0,2,5\n2,1,1,7.5\n", A),
    "pandas, stacked": (",,0\n0,0,2\n0,2,5\n1,1,7.5\n", A),
    "pandas, grouped": ("user,item,0\n0,0,2\n0,2,5\n1,1,7.5\n", A),
    "pandas, the index is the row": (",col,value\n0,0,2\n0,2,5\n1,1,7.5\n", A),
    "pandas, labels": (",u,v,w\nNew York,0,0,2\nb,0,2,5\nc,1,1,7.5\n", A),
    "pandas, decimal commas": (";u;v;w\n0;0,0;0,0;2,0\n1;0;2;5,000\n2;1;1;7,5\n", A),
    "pandas, complex": ("i,j,value\n0,0,(1-2j)\n0,1,3j\n", [[1 - 2j, 3j]]),
    "write.csv": ('"","user","item"\n"1",1,1\n"5",1,3\n"3",2,2\n', PATTERN),
    "write.table": ('"i" "j" "x"\n"1" 1 1 2\n"7" 1 3 5\n"a b" 2 2 7.5\n', A),
    "write.table, two": ('"the user" "item"\n"1" 1 1\n"2" 1 3\n"3" 2 2\n', PATTERN),
    "write.table, unquoted": ("user\titem\n1\t1\t1\n2\t1\t3\n3\t2\t2\n", PATTERN),
    "write.table, no names": ('"1" 1 1\n"2" 1 3\n"3" 2 2\n', PATTERN),
    "a title over a path": ("Edges\n0 1\n1 2\n", [[0, 1, 0], [0, 0, 1]]),
    "a title of two words": ("My matrix\n" + ENTRIES, A),
    "a title over a diagonal": ("My matrix\n1 1 3\n2 2 4\n", [[3, 0], [0, 4]]),
    "a timestamp by name": ("user,item,rating,timestamp\n1,1,2,99\n1,3,5,99\n2,2,7.5,99\n", A),
    "names with endings": ("col_idx,row_idx,w\n0,0,2\n2,0,5\n1,1,7.5\n", A),
    "a timestamp in a comment": ("# u v timestamp\n1 1 99\n1 3 99\n2 2 99\n", PATTERN),
    "the same after a value": ("# u v w timestamp\n1 1 2 99\n1 3 5 99\n2 2 7.5 99\n", A),
    "pandas, filtered and reset": ("index,u,v\n4,0,0\n9,0,2\n7,1,1\n", PATTERN),
    "a line of units": ("col,row,value\n,,kg\n0,0,2\n2,0,5\n1,1,7.5\n", A),
    "savetxt under a title": ("Run B\n# j i v\n0 0 2\n2 0 5\n1 1 7.5\n", A),
    "savetxt": ("# value,col,row\n2,0,0\n5,2,0\n7.5,1,1\n", A),
    "savetxt, a shape": ("# shape: (3, 4)\n# columns: j i v\n0 0 2\n2 0 5\n1 1 7.5\n", PADDED),
    "savetxt, a phrase": ("# a 3x4 matrix\n" + ENTRIES, PADDED),
    "savetxt, words": ("# 3 rows, 4 columns\n" + ENTRIES, PADDED),
    "savetxt, sizes": ("# 3 4 3\n" + ENTRIES, PADDED),
    "savetxt, its own shape": ("# shape: (3, 3)\n" + ENTRIES, A),
    "prose": ("# source -> target\n# size: 1,024 bytes\n" + ENTRIES + "# Nodes: 9\n", A),
    "konect": ("% sym unweighted\n% 2 3 3\n1 2\n2 3\n", PATH),
    "konect, times": ("% bip weighted\n% 3 3 4\n1 1 2 99\n1 3 5 99\n2 2 7.5 99\n", PADDED),
    "konect, directed": ("% asym unweighted\n2 3\n", [[0, 0, 0], [0, 0, 1], [0, 0, 0]]),
    "konect, both ways": ("% sym posweighted\n1 2 3\n2 1 3\n2 2 4\n", [[0, 3], [3, 4]]),
    "snap": ("# Undirected graph: a.txt\n# Nodes: 3 Edges: 2\n0\t1\n1\t0\n1\t2\n", PATH),
    "snap, directed": (
        "# Directed graph (each unordered pair of nodes is saved once): a.txt\n"
        "# Nodes: 2 Edges: 1\n# FromNodeId\tToNodeId\tSign\n0\t2\t-1\n",
        [[0, 0, -1], [0, 0, 0], [0, 0, 0]],
    ),
    "octave": (OCTAVE + COLUMN + SPARSE + OTHERS, PADDED),
    "octave, complex": (
        octave("C", "sparse complex matrix", "1 2 (2,-4)\n", nnz=1, rows=1, columns=2),
        [[0, 2 - 4j]],
    ),
    "octave, empty": (octave("Z", "sparse matrix", "", nnz=0, rows=1, columns=2), [[0, 0]]),
    "octave, full": (octave("D", "matrix", " 2 0 5\n 0 7.5 0\n", rows=2, columns=3), A),
    "octave, integers": (
        octave("K", "int32 matrix", " 2 2\n 1\n 2\n 3\n 4\n", ndims=2),
        [[1, 3], [2, 4]],
    ),
    "octave, diagonal": (
        octave("I", "diagonal matrix", "1\n2\n", rows=2, columns=2),
        [[1, 0], [0, 2]],
    ),
    "octave, [i j v]": (octave("T", "matrix", ENTRIES + "1 1 0\n", rows=4, columns=3), A),
    "petsc": (petsc_matrix() + petsc_vector("1\n2\n3\n4\n"), PADDED),
    "petsc, dense": ("% Size = 2 3 \nM = zeros(2,3);\nM = [\n2 0 5 \n0 7.5 0 \n];\n", A),
    "petsc, complex": ("% Size = 1 1\n% Nonzeros = 1\nzzz = [\n1 1  2 3\n];\n", [[2 + 3j]]),
}


@pytest.mark.parametrize("name", MATRICES)
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_matrices(name, ending):
    text, expected = MATRICES[name]
    assert dense(save("a", text.replace("\n", ending))) == expected


@pytest.mark.parametrize(
    "text, cause, flags, expected",
    [
        ("1 1 2 99\n1 3 5 99\n2 2 7.5 99\n", "timestamp", "--columns 1,2,3", A),
        ("a,b,c,d,e\n2,9,0,0,9\n5,9,2,0,9\n7.5,9,1,1,9\n", "--columns", "--columns d,C,1", A),
        ("i,j,x,y\n0,0,1,2\n", "several columns", "--complex", [[1 + 2j]]),
        ("# w row col\n2 1 1\n5 1 3\n7.5 2 2\n", "order is unclear", "--columns 2,3,1", A),
        ("2 3 3\n" + ENTRIES, "sizes or an entry", "--shape 2x3", A),
        ("genes cells counts\n2 3 3\n" + ENTRIES, "sizes or an entry", "--shape 2x3", A),
        ("2 3 3\n0 0 2\n0 2 5\n1 1 7.5\n", "sizes or an entry", "--shape 2x3 --base 0", A),
        ("2 3 3\n1 1\n1 3\n2 2\n", "sizes or an entry", "--shape 2x3", PATTERN),
        ("2 2 2\n1 1 5\n1 2 6\n", "sizes or an entry", "--columns 1,2,3", [[5, 6], [0, 2]]),
        (",u,v,w\n0,0,1,\n", "value is empty", "--columns u,v", [[0, 1]]),
        ("row,col,value\n0,1,\n", "value is empty", "--columns 1,2", [[0, 1]]),
        ("0,1,2\n0.0,1.0,\n", "value is empty", "--columns 1,2", [[0, 1]]),
        ("# undirected\n1 2 3\n2 1 4\n", "as 3 and as 4", "--no-mirror", [[0, 3], [4, 0]]),
        ("# i j\n0 0\n# i j\n0 0\n", ":3: this comment seems to begin", "--columns 1,2", [[2]]),
        (
            SPARSE + SPARSE.replace("A", "B").replace("7.5", "1"),
            "--member from A, B",
            "--member A",
            PADDED,
        ),
        (petsc_matrix("K ") + petsc_matrix(), "--member from K, 2", "--member 2", PADDED),
    ],
)
def test_each_refusal_has_a_way_out(text, cause, flags, expected):
    assert cause in refusal("convert", save("a", text))
    assert dense("a", *flags.split()) == expected


@pytest.mark.parametrize(
    "text, cause",
    [
        ("4 6 000\n2 3 4\n1 3 4\n1 2 4\n1 2 3\n", "METIS"),
        ("% a star\n4 2\n2 3\n1\n1\n\n", "METIS"),
        ("3 2 011\n7 2 5\n8 1 5 3 6\n9 2 6\n", "METIS"),
        ("1,1,\n1,3,-1\n", "has the first entry lost its value"),
        ("% sym unweighted\n1 2\n% sym unweighted\n1 3\n", "second matrix"),
        (",u,v,w\n0,0,0,\n1,0,2,\n", "expected 4 fields"),
        ("1;1;1,234\n2;2;5\n", "thousands mark"),
        ("1;1;1.234\n2;2;2,5\n", "thousands mark"),
        ("row,col,value\n1,1,0,25\n2,2,1,5\n", "decimal comma"),
        (SPARSE.replace("2 2 7.5\n", ""), "without 1 of the 3"),
        (petsc_matrix().split("]")[0], "closing bracket"),
        (octave("P", "permutation matrix", "2\n1\n", size=2), "'permutation matrix' is not read"),
    ],
)
def test_refusals(text, cause):
    assert cause in refusal("convert", save("a", text))


def test_variables_longer_than_a_buffer():
    lines = 400_000
    first = octave("A", "sparse matrix", "1 1 1.00000\n" * lines, nnz=lines, rows=2, columns=2)
    save("a", first + SPARSE.replace("A", "B"))
    assert dense("a", "--member", "A") == [[lines, 0], [0, 0]]
    assert dense("a", "--member", "B") == PADDED


def test_mirroring_applies_to_any_general_matrix():
    assert dense(save("a", "0 1\n1 2\n2 1\n"), "--mirror") == PATH
    assert dense(save("b", BANNER + "2 2 2\n1 2 3\n2 2 4\n"), "--mirror") == [[0, 3], [3, 4]]
    assert dense(save("c", "0 1\n0 1\n1 0\n"), "--mirror") == [[0, 2], [2, 0]]
    assert "square" in refusal("convert", save("d", BANNER + "1 2 0\n"), "--mirror")


@pytest.mark.parametrize(
    "text, words, note",
    [
        (BANNER + "1 1 0\n", "mul a --base 0", "--base does not apply"),
        (BANNER + "1 1 0\n", "mul a --columns 1,2", "--columns does not apply"),
        (BANNER + "1 1 0\n", "mul a --complex", "--complex does not apply"),
        (BANNER + "1 1 1\n1 1 1\n", "mul a a --complex", "--complex does not apply"),
        (BANNER + "1 1 0\n", "mul a --vector-member x", "without a vector"),
        (BANNER.replace("general", "symmetric") + "1 1 0\n", "mul a --no-mirror", "its symmetry"),
        ("", "gen stencil 2x2 --seed 3", "--seed does not apply"),
        ("row,col,value\n2,2,2\n1,1,5\n1,2,6\n", "mul a", "if it holds the matrix's sizes"),
        ("# an undirected graph\n0 1\n", "mul a", "say --mirror"),
        ("0,0,0\n1,0,2\n2,1,1\n", "mul a", "--columns 2,3"),
        ("id,x\n1,\n", "mul i a", "is empty here"),
        ("5 5\n1 2\n2 3\n", "mul a", "if it holds the matrix's sizes"),
        ("3 3 4\n1 1 2.5\n2 1 3.5\n3 3 1\n", "mul a", "if it holds the matrix's sizes"),
        ("4,1,0\n1,4,1\n0,1,4\n", "mul a", "dense table"),
        (",a,b,c\nw,0,1,0\nx,1,0,1\ny,0,1,0\nz,1,1,1\n", "mul a", "dense table"),
        ("% bip unweighted\n% 1 1 1\n1 2\n", "mul a", "past the shape"),
    ],
)
def test_notes(text, words, note):
    save("i", "0 0\n")
    save("a", text)
    assert note in run(*words.split()).stderr.decode()


COUNTED = "1 2 1\n2 1 2\n"


@pytest.mark.parametrize(
    "text, note, expected, flags, otherwise",
    [
        ("My matrix\n" + COUNTED, "a title", [[0, 1], [2, 0]], "2,3", [[0, 1], [1, 0]]),
        (
            "A, B\n" + COUNTED.replace(" ", ","),
            "a title",
            [[0, 1], [2, 0]],
            "2,3",
            [[0, 1], [1, 0]],
        ),
        ("a b c\n1 1 2 3\n2 1 1 4\n", "passed over", [[4, 3]], "1,2,3", [[2], [1]]),
        ("# A\n1 1 2\n# B\n1 1 5\n", "second matrix", [[7]], "1,2,3", [[7]]),
        ("u,v,time\n1,2,9\n", "a time or an id", [[0, 9]], "1,2", [[0, 1]]),
        ("Source,Target,Id\n1,2,9\n", "a time or an id", [[0, 9]], "1,2", [[0, 1]]),
        ("# user item timestamp\n1 2 9\n", "a time or an id", [[0, 9]], "1,2", [[0, 1]]),
        ("Sorted by date\n1 2 9\n", "a time or an id", [[0, 9]], "1,2", [[0, 1]]),
        ("index,user,item\n2,1,3\n", "for the row", [[0], [3]], "2,3", [[0, 0, 1]]),
        ("u,v,w\n1,2,\n", "is empty here", [[0, 1]], "1,2", [[0, 1]]),
        ("u\tv\tw\tz\n1\t2\t\t9\n", "is empty here", [[0, 9]], "1,2", [[0, 1]]),
        ("1,2,\n", "may be empty here", [[0, 1]], "1,2", [[0, 1]]),
        ("1\t2\t\n", "may be empty here", [[0, 1]], "1,2", [[0, 1]]),
        ("1\t2\t\t9\n", "may be empty here", [[0, 9]], "1,2", [[0, 1]]),
        ("# A\n1 1\n# B\n1 2\n", "second matrix", [[1, 1]], "1,2", [[1, 1]]),
        (" u v w\n2 1 3 \n", "is empty here", [[0], [3]], "2,3", [[0, 0, 1]]),
    ],
)
def test_a_doubt_gets_a_note_that_columns_settles(text, note, expected, flags, otherwise):
    assert note in run("convert", save("a", text)).stderr.decode()
    assert dense("a") == expected
    assert not run("convert", "a", "--columns", flags, "--base", 1).stderr
    assert dense("a", "--columns", flags) == otherwise


@pytest.mark.parametrize("text", ["# A\n0 0\n\n0 0\n# end\n", "0\t\t1\t\t5\n", "0,1,5,,\n"])
def test_comments_around_the_entries_and_spare_separators_need_no_note(text):
    assert not run("convert", save("a", text)).stderr


def test_a_flag_that_does_not_apply_is_named_beside_a_refusal_and_for_a_plan():
    assert "--base" in refusal("mul", save("a", BANNER + "1 1 1\n0 0 1\n"), "--base", 0)
    run("pack", save("a", "0 0 1\n"), "-o", "a.sprat")
    for command in "mul", "convert":
        assert run(command, "a.sprat", "--shape", 1).stderr.count(b"--shape does not apply") == 1


X = [1, 10.5, 100]


@pytest.fixture
def read(scratch_folder):
    def vector(text, *flags, length=3):
        save("i", "".join(f"{i} {i}\n" for i in range(length)))
        return product("i", save("x", text), *flags)

    return vector


@pytest.mark.parametrize(
    "text",
    [
        ",0\n0,1.0\n1,10.5\n2,100.0\n",
        ",2024\n0,1\n1,10.5\n2,100\n",
        ",x\nNew York,1\nb,10.5\nc,100\n",
        "\t0\n0\t1.0\n1\t10.5\n2\t100.0\n",
        "0,1.0\n1,10.5\n2,100.0\n",
        "0\n1.0\n10.5\n100.0\n",
        "gene,0\na,1\nb,10.5\nc,100\n",
        "id,value\n1,1\n2,10.5\n3,100\n",
        ",0,1,2\n0,1.0,10.5,100.0\n",
        "0,1,2\n1.0,10.5,100.0\n",
        '"","x"\n"1",1\n"2",10.5\n"3",1e+02\n',
        '"";"x"\n"1";1\n"2";10,5\n"3";100\n',
        '"x"\n"1" 1\n"2" 10.5\n"3" 100\n',
        "x\n1 1\n2 10.5\n3 100\n",
        '"","V1","V2","V3"\n"1",1,10.5,100\n',
        "1 10.5 100",
        "1,10.5,100,\r\n",
        "1,0;10,5;100\n",
        "[1, 10.5, 100]\n",
        OCTAVE + SPARSE + OTHERS + COLUMN,
        octave("r", "matrix", " 1 10.5 100\n", rows=1, columns=3),
        petsc_matrix() + petsc_vector("1.\n10.5\n100.\n"),
    ],
)
def test_vectors(read, text):
    assert read(text) == X


@pytest.mark.parametrize(
    "text",
    [
        " (1.0e+00-2.0e+00j)\n (1.5e+00+1.0e+02j)\n",
        '"","x"\n"1",1-2i\n"2",1.5+100i\n',
        ",re,im\n0,1,-2\n1,1.5,100\n",
        octave("z", "complex matrix", " (1,-2)\n (1.5,100)\n", rows=2, columns=1),
        petsc_vector("1. - 2.i\n1.5 + 100.i\n"),
    ],
)
def test_complex_vectors(read, text):
    assert read(text, length=2) == [1 - 2j, 1.5 + 100j]


def test_other_vectors(read):
    assert read("1 2 3 4 5\n6 7\n", length=7) == [1, 2, 3, 4, 5, 6, 7]
    assert read("1,5\n", length=2) == [1, 5]
    assert read("0\n1.5\n2\n") == [0, 1.5, 2]
    assert read(OCTAVE + octave("g", "double_range", "# base, limit, increment\n1 6 2\n")) == [
        1,
        3,
        5,
    ]
    assert read("a b c\n9 1 9\n9 10.5 9\n9 100 9\n", "--vector-columns", "b") == X
    assert (
        read(COLUMN.replace("10.5", "9") + COLUMN.replace(": x", ": y"), "--vector-member", "y")
        == X
    )


def test_a_row_may_pass_the_limit_on_a_line():
    save("a", BANNER + "1 500000 1\n1 500000 2\n")
    assert product("a", save("x", "0.12345678," * 499_999 + "3\n")) == [6]


@pytest.mark.parametrize(
    "text, cause",
    [
        ("0\n1\n2\n3\n", "as pandas writes it"),
        ("x\n1,5\n2,5\n3,5\n", "decimal comma"),
        ("row,value\n3,1.0\n1,2.0\n2,3.0\n", "--vector-columns"),
        ("1 2 3\n4 5 6\n", "one number per line"),
        ("1 2 3 4\n", "length 4, and 3"),
        ("1,,3\n", "empty"),
        ("id,value\n1,\n2,\n3,\n", "column is empty"),
        ('"","x"\n"1",1\n"2",NA\n"3",1\n', "'NA' is not a number"),
        (COLUMN + COLUMN.replace(": x", ": y"), "--vector-member from x, y"),
    ],
)
def test_bad_vectors(text, cause):
    assert cause in refusal("mul", save("a", "0 2\n"), save("x", text))
