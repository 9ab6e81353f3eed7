import bz2
import csv
import gzip
import io
import lzma
import re
import zipfile
from datetime import datetime

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from swarm.errors import InputError
from workers.tables import rows as rows_module
from workers.tables.convert import to_json
from workers.tables.read import MAX_WARNINGS, ReadOptions, TooLarge, read_table


def read(content, limit=2**28, **options):
    content = content.encode() if isinstance(content, str) else content
    return read_table(content, "data.csv", ReadOptions.parse(options), limit)


def columns(content, **options):
    table = read(content, **options).table
    return {name: [v if v == v else None for v in table[name].tolist()] for name in table}


def zipped(**members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return packed.getvalue()


CLEAN = "t,load,kind\n1,1234.5,van\n2,-0.25,bus\n3,7,van\n"
TABLE = {"t": [1, 2, 3], "load": [1234.5, -0.25, 7], "kind": ["van", "bus", "van"]}
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
SAVED = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", "   ").replace("\n", " \n  "),
    "aligned by tabs": CLEAN.replace(",", "\t").replace("\t7", "\t\t7"),
    "decimal commas": GERMAN,
    "decimal commas and spaces": GERMAN.replace(";", " "),
    "quoted decimal commas": CLEAN.replace("1234.5", '"1234,5"').replace("-0.25", '"-0,25"'),
    "thousands commas": CLEAN.replace("1234.5", '"1,234.5"'),
    "thousands points": GERMAN.replace("1234", "1.234"),
    "thousands spaces": GERMAN.replace("1234", "1\u202f234"),
    "thousands apostrophes": CLEAN.replace("1234", "1'234"),
    "typographic minus": CLEAN.replace("-", "−"),
    "accountants' minus": CLEAN.replace("-0.25", "(0.25)"),
    "Fortran": CLEAN.replace("1234.5", "1.2345D+03"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "end-of-file mark": CLEAN + "\x1a",
    "padded": CLEAN.replace(",", " , "),
    "all quoted": '"' + CLEAN.replace(",", '", "').replace("\n", '"\n"')[:-1],
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators on data": CLEAN.replace("n\n", "n,\n").replace("s\n", "s,\n"),
    "blank rows": "\n\n" + CLEAN.replace("\n", "\n\n  \n") + ",,\n,,\n",
    "title": "Weighbridge, north gate\n\n" + CLEAN,
    "padded title": "Weighbridge,,\n,,\n" + CLEAN,
    "title with commas above semicolons": "Gate 1, 2024\nLane 2, north\n" + GERMAN,
    "details": "Rate,100\nRows,3\n" + CLEAN,
    "comments": "# run 7, day 2, ok\n" + CLEAN.replace("2,-", "# paused\n2,-"),
    "NumPy header": "# " + CLEAN.replace(",", " "),
    "units": CLEAN.replace("kind\n", "kind\ns,kg,-\n"),
    "no units": CLEAN.replace("kind\n", "kind\n-,-,-\n"),
    "groups": "when,what,what\n" + CLEAN,
    "footer": CLEAN + "End of export\n",
    "total": CLEAN + "Total,1241.25,\n",
    "repeated header": CLEAN.replace("3,7", "t,load,kind\n3,7"),
    "sep line": "sep=;\n" + GERMAN,
    "code fence": f"```csv\n{CLEAN}```\n",
    **{name: CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-be", "utf-32")},
    **{module.__name__: module.compress(CLEAN.encode()) for module in (gzip, bz2, lzma)},
    "zip": zipped(data=CLEAN),
}


@pytest.mark.parametrize("form", SAVED)
def test_saved_forms_equal_the_clean_file(form):
    assert columns(SAVED[form]) == TABLE


def test_clean_file_has_no_warnings():
    assert read(CLEAN).warnings == read(GERMAN).warnings == []


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1252", ["Länge ± 1", "Temperatur °C"]),
        ("cp1252", ["x", "µm"]),
        ("cp1252", ["V", "µA"]),
        ("gbk", ["时间", "温度"]),
        ("cp949", ["측정한 시간", "시료의 이름"]),
        ("cp1251", ["время", "масса"]),
        ("shift_jis", ["時間", "データ"]),
    ],
)
def test_encodings(encoding, names):
    assert list(columns((",".join(names) + "\n1,2.5" * 50).encode(encoding))) == names


def test_utf8_is_never_taken_for_a_code_page():
    for name in ("é", "µm", "°C", "温度", "ж", "€", "👩"):
        assert list(read(f"x,{name}\n1,2").table) == ["x", name]


@pytest.mark.parametrize(("city", "encoding"), [("Zürich", "cp1252"), ("Москва", "cp1251")])
def test_first_accent_far_down_the_file(city, encoding):
    text = "x,city\n" + "1.2500000000000000,Bern\n" * 1000 + f"2,{city}\n"
    assert read(text).table["city"][-1] == city
    with pytest.raises(InputError, match="set encoding"):
        read(text.encode(encoding))
    assert read(text.encode(encoding), encoding=encoding).table["city"][-1] == city


@pytest.mark.parametrize(("name", "encoding"), [("Größe", "cp1252"), ("溫度", "big5")])
def test_a_guessed_encoding_is_named_and_can_be_corrected(name, encoding):
    content = (f"x,{name}" + "\n1,2.5" * 50).encode(encoding)
    assert re.match("read the text as .*; set encoding", read(content).warnings[0])
    told = read(content, encoding=encoding)
    assert (list(told.table), told.warnings) == (["x", name], [])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1,2.5\n3,4\n", {"c1": [1, 3], "c2": [2.5, 4]}),
        ("1,\n3,4\n5,6\n", {"c1": [1, 3, 5], "c2": [None, 4, 6]}),
        ("1.5,M\n2.5,R\n", {"c1": [1.5, 2.5], "c2": ["M", "R"]}),
        ("Radar run\n1.5 2 3\n4 5 6\n", {"c1": [1.5, 4], "c2": [2, 5], "c3": [3, 6]}),
        ("k,x\nb,1\nk,NA\nTotal,1\n", {"k": ["b", "k"], "x": [1, None]}),
        ("k,x\nsum,1\nsum,2\n", {"k": ["sum", "sum"], "x": [1, 2]}),
        ("x\n\n1,5\n2,5\n", {"x": [1.5, 2.5]}),
        ("room name,x\nRoom 12,5\nRoom 3,7\n", {"room name": ["Room 12", "Room 3"], "x": [5, 7]}),
        ("Run seven\n\nt\n1.5\n2\n", {"t": [1.5, 2]}),
        ("7\n", {"c1": [7]}),
        ("k,x\nA,1\nB,2\n1,3\n2,4\n3,5\n", {"k": [*"AB123"], "x": [1, 2, 3, 4, 5]}),
        ("k,x\n1,3\n2,4\nblank,0\n", {"k": ["1", "2", "blank"], "x": [3, 4, 0]}),
        (
            "x,y\n1,2\n3,ND\nND,ND\n4,5\nND,6\n",
            {"x": ["1", "3", "ND", "4", "ND"], "y": ["2", "ND", "ND", "5", "6"]},
        ),
        ('\ufeff"a\nb",c\n1,2\n', {"a b": [1], "c": [2]}),
        ('x,k\n1,a\n2,"b\nc"', {"x": [1, 2], "k": ["a", "b\nc"]}),
        ("k,x,y\na,1,2\nb,,\n", {"k": ["a", "b"], "x": [1, None], "y": [2, None]}),
        (",2019,2020\nA,5,7\nB,1,2\n", {"c1": ["A", "B"], "2019": [5, 1], "2020": [7, 2]}),
        ("x,y\n1,2\nlost\nrestarted\n3,4\n", {"x": [1, 3], "y": [2, 4]}),
        ("Run 7, north\n\n1,2,3\n4,5,6\n", {"c1": [1, 4], "c2": [2, 5], "c3": [3, 6]}),
        ("Run 7, north gate\n\n1.5 2\n4 5\n", {"c1": [1.5, 4], "c2": [2, 5]}),
        ("M 2,5 8\nR 7,25 6\n", {"c1": ["M", "R"], "c2": [2.5, 7.25], "c3": [8, 6]}),
        ("x\n1,5\n2,5\n", {"x": [1.5, 2.5]}),
        ("1,5\n2\n3,25\n", {"c1": [1.5, 2, 3.25]}),
        ("x,y\n1,5\n2,5\n", {"x": [1, 2], "y": [5, 5]}),
        ("x\n1,234.5\n2\n3,000.5\n", {"x": [1234.5, 2, 3000.5]}),
        ("x\n1 234,5\n2 345,5\n", {"x": [1234.5, 2345.5]}),
        ("load (kg)\n1\n2\n", {"load (kg)": [1, 2]}),
        ("load, kg\n1.5\n2\n", {"load, kg": [1.5, 2]}),
        ('x\n1\n""\n3\n', {"x": [1, None, 3]}),
        ("name\nAnn Lee\nBo Ek\n", {"name": ["Ann Lee", "Bo Ek"]}),
        ("a,b\nvan,Room 12\nbus,Room 3\n", {"a": ["van", "bus"], "b": ["Room 12", "Room 3"]}),
        ("a\tb\nRoom 12\t1\nRoom 3\t2\n", {"a": ["Room 12", "Room 3"], "b": [1, 2]}),
        ("a\tb\tc\n1\t\t3\n4\t\t6\n", {"a": [1, 4], "b": [None, None], "c": [3, 6]}),
        ("t (s) v (m/s)\n1 2\n", {"t (s)": [1], "v (m/s)": [2]}),
        ("t,m\ns,kg\n1,2\n3,4\n", {"t": [1, 3], "m": [2, 4]}),
        ("Rate,100\n\nname,x\na,1\nb,2\n", {"name": ["a", "b"], "x": [1, 2]}),
        (",x,x,x_2\n0,1,2,3\n", {"c1": [0], "x": [1], "x_2_": [2], "x_2": [3]}),
        (
            "x,y\nNA,1\n?,2\n#DIV/0!,3\n-,4\ninf,5\n",
            {"x": [*[None] * 4, np.inf], "y": [1, 2, 3, 4, 5]},
        ),
        ("k,x\nnone,1\nNa,2\nNA,3\n", {"k": ["none", "Na", None], "x": [1, 2, 3]}),
        ('k,x\n"a,\n""b""",1\n5" nail,2\n', {"k": ['a,\n"b"', '5" nail'], "x": [1, 2]}),
        ('a,b\n1,"x\n2,y\n3,"z\n4,w\n', {"a": [1, 2, 3, 4], "b": [*"xyzw"]}),
        ("k,x\ncafe\u0301,1\ncafé,2\n", {"k": ["café", "café"], "x": [1, 2]}),
        ("day;x\n1.2.2024;1,5\n", {"day": [datetime(2024, 2, 1)], "x": [1.5]}),
        ("a;b\n1.234;1\n2,5;2\n", {"a": [1234, 2.5], "b": [1, 2]}),
        ("a;b\n1,234;0,5\n", {"a": [1.234], "b": [0.5]}),
        ("a,b\n1.234,1\n", {"a": [1.234], "b": [1]}),
    ],
)
def test_layouts(text, expected):
    assert columns(text) == expected


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("a;b\n1,234;1\n", {"decimal": ","}, {"a": [1.234], "b": [1]}),
        ("a;b\n1,234;1\n", {"decimal": "point"}, {"a": [1234], "b": [1]}),
        ("1,5\n2,5\n", {"separator": "none"}, {"c1": [1.5, 2.5]}),
        ("400,410\n1,2\n", {"header": "true", "sheet": ""}, {"400": [1], "410": [2]}),
        ("a,b\nc,d\n", {"header": False}, {"c1": ["a", "c"], "c2": ["b", "d"]}),
        (
            "k,1,2,3\nb,7,5,6\n",
            {"header": False},
            {"c1": [*"kb"], "c2": [1, 7], "c3": [2, 5], "c4": [3, 6]},
        ),
        ("a,1\nb,2\nc,3\n", {"header": True}, {"a": ["b", "c"], "1": [2, 3]}),
        ("x,y\n1,2\n3,4\n", {"header": False}, {"c1": [1, 3], "c2": [2, 4]}),
        ("9,9\nx,y\n1,2\n", {"skip_rows": 1}, {"x": [1], "y": [2]}),
        ("x:y\n1:2\n", {"separator": ":"}, {"x": [1], "y": [2]}),
        ("x\n1\n\n3\n", {"keep_blank_rows": True}, {"x": [1, None, 3]}),
        ("é\n1\n".encode("mac_roman"), {"encoding": "macintosh"}, {"é": [1]}),
    ],
)
def test_options(text, options, expected):
    assert columns(text, **options) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no rows"),
        ("x,y\n", "no rows"),
        ("a;b\n1;2\n1,234;1\n", "line 3: '1,234' in column 'a'.*set decimal"),
        ("a;b\n1.234;1\n", "line 2: '1.234'.*set decimal"),
        ("a,b\n1,2\n3,4,5\n6,7\n8,9\n", "line 3 has 3 values"),
        ("a,b\n1,2\n3,4,5\n", "3 values"),
        ("a,b\n1,5,2,5\n3,5,4,5\n", "line 1 has 2 names.*4 values"),
        ("a b c\n1 2 3\n4 6\n7 8 9\n1 2 3\n", "line 3 has 2 values"),
        ("##XYDATA=(X++(Y..Y))\n400 1 2 3\n403 4 5 6\n", "JCAMP"),
        ('{"columns": {"x": [1, 2]}}', "not a table"),
        (bytes(range(256)) * 4, "not a table|not text"),
        (gzip.compress(CLEAN.encode())[:-9], "damaged"),
        (zipped(a=CLEAN, b=CLEAN), "2 files; set sheet"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "bytes",
)
def test_refusals_name_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("x,y\n" + "1,2\n" * 9 + "3,oops\n", "line 11: 'oops' in column 'y'.* missing"),
        ("x,y\n1,2\n3,oops\n5,6\n", "line 3: 'oops'.*column as text"),
        ("x,y,z\n1,2,3\n4,5\n6,7,8\n", "line 3: too few values"),
        ("x\n1\n\n3\n", "line 3: .*keep_blank_rows"),
        ('x,k\n1,a\n2,"\n3,"\n4,b\n', "line 3: a quote .* spans lines"),
        ('x,k,y\n1,a,5\n2,"b,6\n3,c,7\n', "line 3: too few values"),
        ("1,5\n2,5\n", "separator=none"),
        ("Room 12,5\nRoom 3,7\n", "separator=comma"),
        ("x,k\n1,van\n2,Van\n", "both 'van' and 'Van'"),
        ("x\n2\nabout 1.5\n3\n", "line 3: 'about 1.5' in column 'x'"),
        ("land,2019,2020,2021\nPeru,5,3,8\n", "as names.*header=false"),
        ("400,410,420\n5,3,8\n", "as data.*header=true"),
        ("a;b\n1.234;0,5\n", "line 2: .*thousands"),
        ("Run 7, north\n\n1.5,2\n3,4\n", "line 1: read 'Run 7 north' as names"),
        ("# logged 2024-01-05\n1.5 2\n3 4\n", "line 1: .* as names"),
        ("t,load\n1,4.5 kg\n2,7 kg\n", "'load' is text.*'4.5 kg'"),
        ("Date,x\n45365,1\n45366,2\n", "'Date' is numbers; if they stand for dates"),
        ("t,cost\n1,$4.5\n2,$7\n", "'cost' is text.*unit"),
    ],
)
def test_assumptions_are_named(text, warning):
    assert re.search(warning, *read(text).warnings)


def test_bad_options():
    with pytest.raises(InputError, match="did you mean 'utf-16'"):
        read(CLEAN, encoding="utf-61")
    with pytest.raises(InputError, match="not in utf-8"):
        read("é\n1".encode("cp1252"), encoding="UTF8")


def test_warnings_are_bounded():
    assert len(read("x," * 99 + "x\n" + "1," * 99 + "1\n").warnings) == MAX_WARNINGS


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lambda text: zipped(data=text)])
def test_size_limit(pack):
    content = b"x\n" + b"1\n" * 999
    assert len(columns(pack(content), limit=2000)["x"]) == 999
    with pytest.raises(TooLarge):
        read(pack(content), limit=1999)


def test_short_rows_cannot_multiply_memory():
    with pytest.raises(TooLarge):
        read(
            ",".join(f"x{i}" for i in range(500)) + "\n1,2" * 1000 + "\n1" + ",2" * 499,
            limit=10_000,
        )


def test_blocks_do_not_show(monkeypatch):
    """Line numbers, quoted line breaks and column types hold across block boundaries."""
    monkeypatch.setattr(rows_module, "PARSED_BYTES", 256)
    monkeypatch.setattr(rows_module, "SPLIT_BYTES", 64)
    rows = [f"{i},0{i}" for i in range(20)] + [f'{i},"a\nb\nc"' for i in range(20, 45)]
    reading = read("x,note\n" + "\n".join(rows) + "\noops,7\n45,8\n46,9\n")
    np.testing.assert_array_equal(reading.table["x"], [*range(45), np.nan, 45, 46])
    notes = [f"0{i}" for i in range(20)] + ["a\nb\nc"] * 25 + [*"789"]
    assert reading.table["note"].tolist() == notes
    assert reading.warnings[-1].startswith("line 97: 'oops'")


@settings(max_examples=20)
@given(
    st.lists(
        st.tuples(
            st.floats(allow_nan=False),
            st.text('ab ,;"\n\t', max_size=6).map(lambda text: f"x{text}y"),
            st.integers(-(10**9), 10**9),
        ),
        min_size=1,
        max_size=6,
    ),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC]),
)
def test_reads_what_the_csv_module_writes(rows, separator, quoting):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting).writerows([("u", "v", "w"), *rows])
    assert list(zip(*columns(text.getvalue(), decimal=".").values(), strict=True)) == rows


@settings(max_examples=25)
@given(st.text('12a,;. "\n\t-#\0', max_size=30))
def test_any_text_gives_a_table_or_a_reason(text):
    try:
        lengths = {len(values) for values in read(text).table.values()}
        assert len(lengths) == 1
        assert lengths != {0}
    except InputError as error:
        assert "damaged" not in error.message  # noqa: PT017


@pytest.mark.parametrize(
    ("name", "separator", "header", "numeric"),
    [
        ("car-gps.csv", ",", 1, 25),
        ("checkweigher.csv", ",", 1, 23),
        ("concrete.csv", ",", 1, 9),
        ("laser.csv", ",", 1, 1),
        ("nile.csv", ",", 1, 2),
        ("sea-clutter-target.csv", ",", 1, 4),
        ("sonar.csv", ",", 0, 60),
        ("sea-clutter-high.dat", None, 0, 2),
        ("vehicle.dat", None, 0, 18),
    ],
)
def test_real_files_match_numpy(real_data, name, separator, header, numeric):
    reading = read((real_data / name).read_bytes())
    expected = np.loadtxt(
        real_data / name, delimiter=separator, skiprows=header, usecols=range(numeric)
    )
    found = [values for values in reading.table.values() if values.dtype != object]
    np.testing.assert_array_equal(np.column_stack(found).squeeze(), expected)
    assert ("c1" in reading.table) != header
    assert reading.warnings == []


def test_postures(real_data):
    reading = read((real_data / "postures.csv.gz").read_bytes())
    assert np.flatnonzero(np.isnan(reading.table["z4"])).tolist() == [122076]
    assert len(reading.table["class"]) == 165_633
    assert reading.table["how_tall_in_meters"][0] == 1.62
    assert [warning[:12] for warning in reading.warnings] == ["line 122078:"]


@pytest.mark.parametrize(
    ("separator", "mark", "odd"),
    [
        (",", ".", row)
        for row in ("", ",,", "1,2", "1,2,a,", "1,2,a,b", "NA , 2 ,a", '1,2, "a"', '1,2,"a,\nb"')
    ]
    + [(";", ",", row) for row in ("1.234;2;a", "1,234;?;1.2", "x;y;k", "oops;2;a")]
    + [(" ", ".", row) for row in ("  1\t 2   a ", "1 2", "# a b")],
)
def test_fast_way_agrees_with_slow_way(monkeypatch, separator, mark, odd):
    rows = f"0{mark}5{separator}7{separator}van\n" * 30
    text = separator.join("xyk") + f"\n{rows}{odd}\n{rows}"

    def outcome():
        try:
            reading = read(text, separator=separator)
        except InputError as error:
            return error.message
        return to_json(reading.table), reading.warnings

    slow, parsed, parse = outcome(), [], rows_module.Rows._parse
    monkeypatch.setattr(rows_module, "PARSED_BYTES", 512)
    monkeypatch.setattr(rows_module, "SPLIT_BYTES", 128)
    monkeypatch.setattr(
        rows_module.Rows, "_parse", lambda *a: parsed.append(parse(*a)) or parsed[-1]
    )
    assert outcome() == slow
    assert parsed[0] is not None


def test_labels_and_dates_in_blocks_that_are_parsed_whole(monkeypatch):
    monkeypatch.setattr(rows_module, "SPLIT_BYTES", 256)
    rows = [(i, ["van", "", "NA", "bus"][i % 4], f"13 May 202{i // 90}") for i in range(300)]
    table = columns("x,k,day\n" + "".join("{},{},{}\n".format(*row) for row in rows))
    assert table["k"] == ["van", None, None, "bus"] * 75
    assert table["day"] == [datetime(2020 + i // 90, 5, 13) for i in range(300)]


def test_very_wide_rows():
    table = read("\n".join([",".join(["0.1234567890123"] * 9000)] * 3), separator=",").table
    assert np.shape(list(table.values())) == (9000, 3)
