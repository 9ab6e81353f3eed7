"""Files in the shapes that instruments write, with made-up readings."""

import re

import numpy as np
import pytest

from swarm.errors import InputError
from workers.tables.convert import from_bytes, row_for_row, to_bytes
from workers.tables.read import ReadOptions, read_table
from workers.tables.table import NotedTable, as_labels, numbers

X = [400 + 2.5 * row for row in range(8)]
Y = [0.25 * row - 0.75 for row in range(8)]


def read(text, **options):
    return read_table(text.encode(), "export", ReadOptions(**options), 2**24)


def filled(layout):
    """A line with {x} and {y} stands for the eight rows; {X} and {Y} have decimal commas."""

    def rows(match):
        return "".join(
            match[0].format(i=i, x=x, y=y, X=str(x).replace(".", ","), Y=str(y).replace(".", ","))
            for i, (x, y) in enumerate(zip(X, Y, strict=True))
        )

    return re.sub(r".*\{[xX].*\n", rows, layout)


# The layout, and the names that its two columns of readings must get.
LAYOUTS = {
    "settings of the same width": (
        "TITLE\tink\nUNITS\tnm\nFIRST\t400\nPOINTS\t8\nVALUES\n{x}\t{y}\n\nLamp\tD2\nSlit\t2\n",
        "c1",
        "c2",
    ),
    "settings that touch the rows": (
        "Owner,Ann\nLamp,D2\nSlit,2\nPoints,8\n{x},{y}\n",
        "c1",
        "c2",
    ),
    "more settings than rows": ("Gain;1,5\n" * 25 + "nm;A;\n{X};{Y};\n", "nm", "A"),
    "settings that end in words": ("Start,400\nStep,2\nLamp,Red\n\n{x},{y}\n", "c1", "c2"),
    "a wider list above a title": ("Path,File,Day,Note\nC:,a,May,b\nTIC\n{x},{y}\n", "c1", "c2"),
    "names after a letter": ("#N 2\n#L energy  counts\n {x} {y}\n", "energy", "counts"),
    "keys with a mark": ("#Time=\t2\n#Site=\tlab\n{x}\t{y}\n", "c1", "c2"),
    "settings for each channel": (
        "Channels\t2\t\nSamples\t8\t8\nDate\t2023/04/17\t2023/04/17\nAxis\tTime\tTime\n"
        "Step\t1,0E-3\t1,0E-3\n***End***\t\t\nt\tin\tout\tComment\n\t{X}\t{Y}\n",
        "in",
        "out",
    ),
    "a column left empty": ("t\tv\tComment\n{x}\t{y}\t\n", "t", "v"),
    "names above a closing line": (
        "Setup:   1\n  Points:  8\n  f(Hz)\tZ'(a)\tRange\nEnd of notes\n{x}\t{y}\t3\n",
        "f(Hz)",
        "Z'(a)",
    ),
    "names above a count": ("t = 7 s\n f/Hz \t Z/Ohm \t\n 8 \n {x}\t {y}\t\n", "f/Hz", "Z/Ohm"),
    "names in one quoted cell": (
        '"File 1.1"\n""\n0,2,0,1\n8\n"  f (Hz)    Z\'(a)   Range"\n{x},{y},0\n',
        "f (Hz)",
        "Z'(a)",
    ),
    "a quote in a name": (
        'Feb. 3, 2021   15:55\nInit (V) = 0\n\nf/Hz, Z"/ohm\n\n{x}, {y}\n',
        "f/Hz",
        'Z"/ohm',
    ),
    "indented with units": (
        "TAG\tEIS\nAREA\tQUANT\t1,0\tArea\nCURVE\tTABLE\n\tPt\tFreq\tVf\tOver\n"
        "\t#\tHz\tV vs. Ref.\tbits\n\t{i}\t{X}\t{Y}\t....\n",
        "Freq",
        "Vf",
    ),
    "a logger's four lines": (
        '"LOG","mast","CR","7"\n"TIMESTAMP","RECORD","Batt","Temp"\n"TS","RN","Volts","Deg C"\n'
        '"","","Min","Avg"\n"2023-04-17 08:0{i}:00",{i},{x},{y}\n',
        "Batt",
        "Temp",
    ),
    "events without readings": (
        '"Plot Title: 7"\n"#","Date Time, GMT-04:00","Light","Temp, °C","Stopped"\n'
        "{i},04/17/23 0{i}:00:00 AM,{x},{y},\n",
        "Light",
        "Temp, °C",
    ),
    "a scale below the names": (
        "X,CH1,Start,Increment,\nSequence,Volt,-6e-3,1e-5\n{x},{y},\n",
        "X",
        "CH1",
    ),
    "sample names above the names": ("ink,,\nnm,Abs,\n{x},{y},\n\nink\nRate  600\n", "nm", "Abs"),
    "names with a comment mark": (
        "#FORMAT:5\n#MASS /mg:9,5\n\n##Temp./°C;DSC/(mW/mg)\n{X};{Y}\n",
        "Temp./°C",
        "DSC/(mW/mg)",
    ),
    "names of several words between spaces": (
        "Gas:  N2     Weight: 0.03 g\n\n   Rel. pressure    Volume @ STP\n\n"
        "   Torr      cc\n\n   {x}    {y}\n",
        "Rel. pressure",
        "Volume @ STP",
    ),
    "a wider title": ("New dataset,By Ann on Monday, May 14\ncm-1,%T\n{x},{y}\n", "cm-1", "%T"),
    "channel numbers above units": ("x-axis,1\nsecond,Volt\n{x},{y}\n", "x-axis", "1"),
    "formats below the names": ("flow\tlevel\n14n\t10n\n{x}\t{y}\n", "flow", "level"),
    "names aligned by tabs": ("#Wave\t\t#Counts\n{x}\t{y}\n", "#Wave", "#Counts"),
    "a keyword above the rows": ("#SPECTRUM    : Starts here\n{x}, {y}\n#END   : \n", "c1", "c2"),
    "one name for date and time": ("time p T\n2023-04-17 08:00:0{i} {x} {y}\n", "p", "T"),
    "banners": ("Boxcar: 0\n>>>Begin Data<<<\n{x} {y}\n>>>End Data<<<\n", "c1", "c2"),
    "prose and a copyright": (
        "Measured on 3 May, in room 12, by the night shift.\nSee pages 3, 4.\n\nx,y\n{x},{y}\n"
        "© 2023 The laboratory, all rights reserved\n",
        "x",
        "y",
    ),
    "statistics below": ("x,y\n{x},{y}\nMean,0.125\nMax,1\n", "x", "y"),
    "a last line cut short": ("x y z\n{x} {y} 1\n420 1", "x", "y"),
    "a summary above": (
        'Results\n"Specimen","Modulus"\n"1","7.5"\n\n"Time","Load"\n"(s)","(N)"\n"{x}","{y}"\n',
        "Time",
        "Load",
    ),
    "a ruled header": ("Wave  Sample\n----  ------\n{x}  {y}\n", "Wave", "Sample"),
    "units between semicolons": (
        "Averages: 1\nWave   ;Sample \n[nm]   ;[counts]\n\n {X}; {Y}\n",
        "Wave",
        "Sample",
    ),
    "a section's name": ("[Header]\nMass,2\n[Data]\nNote,T,M\n,{x},{y}\n", "T", "M"),
    "a margin": (",,,{x},{y},\n", "c1", "c2"),
    "row names without a name": ('"x" "y"\n"r{i}" {x} {y}\n', "x", "y"),
    "names between tabs, values between spaces": ("time s\tload N\n{x}  {y}\n", "time s", "load N"),
    "names one to a line": (
        "Size\t8\tmg\nSig1\tTime (min)\nSig2\tHeat (mW)\nMethod\t1: Ramp\nStart\n{x}\t{y}\n",
        "Time (min)",
        "Heat (mW)",
    ),
    "names one to a line, with descriptions": (
        "* Probe 9\n# name 0 = depth: Depth [m]\n# name 1 = t90: Temperature, deg C\n"
        "# span 0 = 400, 420\n# span 1 = -1, 1\n*END*\n   {x}   {y}\n",
        "depth",
        "t90",
    ),
    "names as a setting's value": ("<Run>\nColumns=E(V), I(A)\n{x},{y}\n</Run>\n", "E(V)", "I(A)"),
    "more settings for each channel than rows": (
        "Channels\t5\n"
        + "".join(key + "\t1.5" * 5 + "\n" for key in ("Samples", "X0", "Step"))
        + "***End***\nt\ta\tb\tc\td\tv\tComment\n{x}\t\t\t\t1\t{y}\n",
        "t",
        "v",
    ),
    "dates and times apart": (
        "Date;Time;p;T\n17.04.2023;08:0{i}:00;{X};{Y}\n",
        "p",
        "T",
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_layouts(layout, end):
    text, x, y = LAYOUTS[layout]
    reading = read(filled(text).replace("\n", end))
    assert (reading.table[x].tolist(), reading.table[y].tolist()) == (X, Y)
    assert len(reading.tables) == 1 + (layout == "a summary above")


TWO = filled("REST\tTABLE\n\tt\tV\n\t{x}\t{y}\nSWEEP\tTABLE\n\tf\tZ\n\t1\t5\n\t2\t6\n")


def test_several_tables_are_listed_and_any_can_be_read():
    reading = read(TWO)
    assert (reading.tables, list(reading.table)) == (["REST", "SWEEP"], ["t", "V"])
    assert "set sheet to read another, such as 'SWEEP'" in reading.warnings[0]
    for choice in ("SWEEP", "sweep", "2"):
        assert read(TWO, sheet=choice).table["Z"].tolist() == [5, 6]
    with pytest.raises(InputError, match="did you mean 'SWEEP'"):
        read(TWO, sheet="sweeps")


def test_tables_with_the_same_names_stay_apart_under_their_titles():
    text = filled("Cycle 1\nx,y\n{x},{y}\nCycle 2\nx,y\n{x},{y}\n")
    reading = read(text, sheet="Cycle 2")
    assert (reading.tables, reading.table["x"].tolist()) == (
        ["Cycle 1", "Cycle 2", "all joined"],
        X,
    )
    for whole in (read(text, sheet="all joined"), read(text.replace("Cycle", "Page"))):
        assert whole.table["x"].tolist() == X + X


def test_parts_in_which_the_time_goes_on_are_one_table():
    text = "CURVE1\tTABLE\n\tt\tV\n\t0\t5\n\t1\t7\nCURVE2\tTABLE\n\tt\tV\n\t2\t6\n\t3\t4\n"
    assert read(text).table["V"].tolist() == [5, 7, 6, 4]
    assert read(text, sheet="CURVE2").table["V"].tolist() == [6, 4]
    assert read(text.replace("\t2\t6", "\t0\t6")).table["V"].tolist() == [5, 7]


def test_each_plate_is_a_table():
    plate = "Plate %d\n,1,2,3\nA,0.5,0.25,0.75\nB,0.125,1.5,%d\n\n"
    reading = read(plate % (1, 7) + plate % (2, 9), sheet="Plate 2")
    assert reading.tables == ["Plate 1", "Plate 2", "all joined"]
    assert (list(reading.table), reading.table["3"].tolist()) == (["c1", *"123"], [0.75, 9])


def test_all_that_is_skipped_is_reported():
    above, units, note, below = read("Run 7\nx,y\ns,kg\n1,2\npaused\n3,4\nEnd\n").warnings
    assert above.startswith("line 1: skipped 'Run 7' above")
    assert units.startswith("line 3: skipped 's kg'")
    assert note.startswith("line 5: skipped")
    assert below.startswith("line 7: skipped 'End' below")


@pytest.mark.parametrize(
    "labels",
    [
        ["1.1", "1.10", "007"],
        ["1.10", "1.1", "2"],
        ["1.10", "2.50", "3"],
        ["01", "02", "10"],
        ["V10", "250.1", "250.10", "NA"],
        ["250.1", "250.10", "E8"],
        ["EU", "NA", "APAC"],
        ["12345678901234567", "12345678901234568"],
        ["17/04/2023", "18/04/2023"],
    ],
)
@pytest.mark.parametrize("repeats", [1, 6])
def test_labels_keep_their_text(labels, repeats):
    labels = [label for label in labels for _ in range(repeats)]
    text = "k,x\n" + "".join(f"{label},{row}.5\n" for row, label in enumerate(labels))
    assert as_labels(from_bytes(to_bytes(read(text).table))["k"]).tolist() == labels


def test_readings_with_two_spellings_are_still_numbers():
    table = read("dose,x\n" + "1.5,1\n1.50,2\n" * 9).table
    assert table["dose"].dtype == float
    assert numbers(table, "dose").tolist() == [1.5] * 18
    assert type(table["dose"].mean()) is np.float64


def test_na_is_missing_where_numbers_are_missing_so():
    assert read("sex,x\nmale,1\nNA,NA\n").table["sex"].tolist() == ["male", None]
    assert "NA in column 'sex' as missing" in read("sex,x\nmale,1\nNA,2\n").warnings[0]


def test_thousands():
    assert read('n,k\n950,1\n"2,146",2\n').table["n"].tolist() == [950, 2146]
    (doubt,) = read("n\tk\n950\t1\n1.050\t2\n1.200\t3\n").warnings
    assert "'1.050' in column 'n' may have decimals or thousands" in doubt


def test_dates_are_a_type_unless_day_and_month_are_in_doubt():
    text = "day,x\n01/02/2023,1\n01/03/2023,2\n"
    reading = read(text)
    assert reading.table["day"].dtype == object
    assert "day and month cannot be told apart" in reading.warnings[0]
    for day_first, second in ((True, "2023-03-01"), (False, "2023-01-03")):
        assert read(text, day_first=day_first).table["day"][1] == np.datetime64(second)


@pytest.mark.parametrize("blank", ["", ","])
def test_answers_stay_in_line_with_a_file_that_has_blank_rows(blank):
    reading = read(f"x,y\n1,1\n2,2\n{blank}\n4,4\n5,5\n")
    given = from_bytes(to_bytes(NotedTable.of(reading.table, [], reading.blank_rows)))
    answers = row_for_row(given, {"n": np.arange(4), "k": np.array([*"abcd"], object)})
    np.testing.assert_array_equal(answers["n"], [0, 1, np.nan, 2, 3])
    assert answers["k"].tolist() == ["a", "b", None, "c", "d"]
    assert "row 3 is blank" in answers.warnings[0]


def test_a_blank_first_row_is_remembered_but_not_a_line_below_the_header():
    assert read("x,y\n,\n1,2\n").blank_rows == [0]
    assert read("x,y\n\n1,2\n").blank_rows == []
