import pytest

from lrml_weka.data import limits
from lrml_weka.data.reading.datasets import load
from lrml_weka.errors import InputError

HEAD = "x,L1,L2\n1,1,2\n"
ORDERS = "x,ranking\n1,a>b>c\n"
XARFF = "@relation r\n@attribute x numeric\n@attribute L RANKING {a,b,c}\n@data\n1,a>b\n"


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("", None, "empty"),
        ("x,L1,L2\n,,\n", 1, "no rows"),
        ("x,x,L1,L2\n1,1,1,2\n", 1, "duplicate column name 'x'"),
        ("x,L1\n1,1\n", 1, "at least two labels"),
        ("x,L1,L3\n1,1,2\n", 1, "do not count up"),
        ("x,y\n1,2\n", 1, "found no rankings"),
        ("0.5,1,2\n0.7,2,1\n", 1, "header"),
        ("L1,L2,ranking\n1,2,a>b\n", 1, "choose with --labels"),
        (HEAD + "\n2,1\n", 4, "2 cells, but the header names 3"),
        ("x,L1,L2\n1,5,1,2\n2,5,2,1\n", 2, "4 cells"),
        (HEAD + "inf,1,2\n", 3, "infinite"),
        (HEAD + "1e999,1,2\n", 3, "infinite"),
        (HEAD + "1_0,1,2\n", 3, "not a number"),
        (HEAD + "2,1,2\noops,1,2\n", 4, "'oops' in column 'x' is not a number"),
        ("x,L1,L2\n12%,1,2\n15%,2,1\n", 2, "not a number"),
        ('x,L1,L2\n"1,200",1,2\n950,2,1\n', 2, "thousands separator"),
        ("x;L1;L2\n950;1;2\n1.200;2;1\n", 3, "thousands separator"),
        ("x;L1;L2\n1,5;1;2\n2,5;1;2\n1.200;2;1\n", 4, "not a number"),
        ("x,L1,L2\nred,1,2\nred,1,2\nRed,1,2\n", 4, "looks like 'red'"),
        ("x,,L1,L2\n1,7,1,2\n", 2, "column 2 holds a value but has no name"),
        ('L1,L2,x\n1,2,"red\n2,1,blue\n', 2, "quote"),
        ('x,L1,L2\n"two\nlines",1,2\nred,1\n', 4, "2 cells"),
        (HEAD + "2,0,1\n", 3, "1 is best"),
        (HEAD + "2,1.3,2\n", 3, "scores"),
        (HEAD + "2,1,7\n", 3, "past the last of 2 labels"),
        (HEAD + "Total,1,2\n", 3, "totals"),
        ("x,ranking\n1,b a c\n", 1, "holds no order such as"),
        (ORDERS + "2,a>b>a\n", 3, "'a' is repeated"),
        (ORDERS + "2,a>b|b>c|c>a\n", 3, "cycle among 'a', 'b', 'c'"),
        (ORDERS + "2,a<b\n", 3, "never compared"),
        ("x,ranking\n1,a->b\n2,b->a\n", 2, "a sign other than"),
        (ORDERS + "2,a>b<c\n", 3, "a sign other than"),
        ("x,kind,liked\n1,u,a>b,z\n2,v,b>a,z\n", 2, "4 cells"),
        (ORDERS + "2,A>b\n", 3, "only in case"),
        (ORDERS + "2,c>b>a\n" * 5 + "3,a>bb>c\n", 8, "unknown label 'bb'"),
        ('x,"ranking:labels{a,b}"\n1,a>c\n', 2, "unknown label 'c'"),
        (XARFF + "2,a>d\n", 6, "unknown label 'd'"),
        (XARFF + "2,a>b|b>a\n", 6, "conflict"),
        (XARFF + "2,3,a>b % 100%\n", 6, "3 cells"),
        (XARFF + "2\n", 6, "1 cell"),
        (XARFF + "2,'a>b\n", 6, "not closed"),
        (XARFF + "2,a>b,{3}\n", 6, "weights"),
        (XARFF + "{1 a>b, 0 2}\n", 6, "sparse indices"),
        (XARFF + "{0 2}\n", 6, "leaves out 'L'"),
        (XARFF.replace("numeric", "{2,3}"), 5, "not among the declared values"),
        (XARFF.replace("numeric", "relational"), 2, "relational"),
        (XARFF.replace("x numeric", "my x numeric"), 2, "needs quotes"),
        (XARFF.replace("numeric", "date 'ww'"), 2, "not supported"),
        (XARFF.replace("numeric", "date 'hh a'").replace("1,a", "'13 PM',a"), 5, "not a date of the form 'hh a'"),
        (XARFF.replace("numeric", "date 'MM-dd'").replace("1,a", "02-30,a"), 5, "not a date"),
        (XARFF.replace("{a,b,c}", "{a}"), 3, "at least two labels"),
        (XARFF.replace("@data\n", ""), 4, "@data"),
        (XARFF.replace("1,a>b", "% none"), 3, "no rows"),
        (b"PK\x03\x04\x00", None, "save the sheet as CSV"),
        (b"\xd0\xcf\x11\xe0\x00", None, "save it as .xlsx"),
        (b"\x1f\x8b\x08\x00", None, "damaged gzip"),
        ("9,town,a>b\n1,city,b>a\n", 1, "--no-header"),
        ("3\n1,bus\n2,bike\n3,walk\n5,5,2\n3,1,2,3\n2,3,2,4\n", 7, "names no alternative '4'"),
        (HEAD + "2\0,1,2\n" + "3,1,2\n" * 20, 3, "NUL"),
        (bytes(range(256)), None, "not text"),
    ],
)
def test_a_fault_is_reported_with_file_line_and_cause(text, line, cause, refused):
    refused(text, line, cause)


def test_a_label_column_that_is_not_there_is_named(refused):
    refused(HEAD, 1, "no column is named 'tea'", labels=["L1", "tea"])


def test_a_source_that_is_neither_file_nor_name_lists_the_catalogue(tmp_path):
    with pytest.raises(InputError, match=r"no such file.*cpu-small"):
        load(tmp_path / "absent.csv")


def test_the_limits_lie_above_real_use(saved):
    limits.check_size(10 * 40_768, 16)
    header = ",".join(f"L{label}" for label in range(1, 101))
    assert load(saved(f"x,{header}\n0,{header.replace('L', '')}\n")).relations.sum() == 4950


def test_limits_are_checked_before_any_row_is_read(refused):
    def header(labels):
        return "x," + ",".join(f"L{label + 1}" for label in range(labels)) + "\n"

    refused(header(201) + "ragged\n", None, "limit of 200")
    refused(header(200) + "ragged\n" * 7000, None, "at most 6,250 rows")
    attributes = "".join(f"@attribute x{number} numeric\n" for number in range(5000))
    refused(f"@relation r\n{attributes}@data\n" + "{}\n" * 10_001, None, "at most 10,000 rows")


def test_a_file_past_the_size_limit_is_refused(tmp_path):
    with (tmp_path / "big.csv").open("wb") as stream:
        stream.truncate(limits.MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="256 MiB"):
        load(tmp_path / "big.csv")


def test_a_column_of_very_many_texts_is_refused(refused):
    refused("note,L1,L2\n" + "".join(f"row{row // 2},1,2\n" for row in range(2002)), 1, "identifier")
