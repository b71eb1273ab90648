"""Tables as people save them give the clean table's result, or a message that names the cause."""

import random

import pytest

NAMES = ["age", "dose", "mass", "level", "cost", "outcome"]


def make_rows():
    draw = random.Random(2)
    rows = []
    for _ in range(120):
        numbers = [draw.randint(20, 80), draw.gauss(0, 1), draw.gauss(70, 9), draw.random()]
        numbers = [round(number, 2) for number in [*numbers, draw.uniform(500, 5000)]]
        rows.append([*map(str, numbers), "sick" if numbers[1] + draw.random() > 0.5 else "well"])
    return rows


ROWS = make_rows()


def text(rows=ROWS, separator=",", header=NAMES, cell=lambda cell: cell):
    lines = [header, *rows] if header else rows
    return "".join(separator.join(map(cell, line)) + "\n" for line in lines)


def changed(row, column, value):
    rows = [list(cells) for cells in ROWS]
    rows[row][column] = value
    return rows


def decimal_comma(cell):
    return cell.replace(".", ",")


def thousands(cell, group=",", mark="."):
    if cell[-1].isalpha():
        return cell
    return f"{float(cell):,}".translate({ord(","): group, ord("."): mark})


@pytest.fixture
def read(command, tmp_path):
    def read(content, *options, status=0):
        path = tmp_path / "table.csv"
        path.write_bytes(content.encode())
        words = ["select", path, "--size", 2, "--seed", 1, *options]
        return command(*words, status=status).stderr if status else command.json(*words)

    return read


def outcome(result):
    keys = ("rows", "features", "classes", "value", "holdout_score", "all_features_score")
    return [result[key] for key in keys]


FORMS = {
    "semicolons": text(separator=";"),
    "tabs": text(separator="\t"),
    "bars": text(separator="|"),
    "aligned": text(separator=" ", cell=lambda cell: cell.rjust(9)),
    "spaces after commas": text(separator=", "),
    "decimal commas": text(separator=";", cell=decimal_comma),
    "decimal commas and tabs": text(separator="\t", cell=decimal_comma),
    "decimal commas and spaces": text(separator=" ", cell=decimal_comma),
    "quoted decimal commas": text(cell=lambda cell: f'"{decimal_comma(cell)}"'),
    "thousands commas": text(cell=lambda cell: f'"{thousands(cell)}"'),
    "thousands points": text(separator=";", cell=lambda cell: thousands(cell, ".", ",")),
    "thousands spaces": text(separator=";", cell=lambda cell: thousands(cell, "\u00a0", ",")),
    "exponents": text(cell=lambda cell: cell if cell[-1].isalpha() else f"{float(cell):+E}"),
    "minus signs": text().replace("-", "\u2212"),
    "amounts": text([[f"{a}%", b, c, d, f"$ {e}", label] for a, b, c, d, e, label in ROWS]),
    "negatives in brackets": text(cell=lambda cell: f"({cell[1:]})" if cell[0] == "-" else cell),
    "quotes": text(cell=lambda cell: f'"{cell}"'),
    "quotes and spaces": text(separator="  ", cell=lambda cell: f'"{cell}"'),
    "BOM and CRLF": "\ufeff" + text().replace("\n", "\r\n"),
    "CR": text().replace("\n", "\r"),
    "no last line end": text().rstrip(),
    "blank lines": "\n" + text().replace("\n", "\n \n,,,,,\n"),
    "trailing separators": text().replace("\n", ",\n"),
    "title": "Trial 7, second wave\n\n" + text(),
    "padded title and notes": "Trial 7;;;;;\nYear;2024;;;;\n" + text(separator=";"),
    "sep line": "sep=;\n" + text(separator=";"),
    "units": text([["years", "mg", "kg", "", "EUR", ""], *ROWS]),
    "total": text([*ROWS, ["Total", "1", "2", "3", "4", ""]]),
    "NumPy's header": "# " + text(separator=" "),
    "pandas' index": text([[str(i), *row] for i, row in enumerate(ROWS)], header=["", *NAMES]),
    "R's row names": text([[str(i), *row] for i, row in enumerate(ROWS)], " "),
    "text column": text([['"A, b\nc"', *row] for row in ROWS], header=["note", *NAMES]),
    "empty column": text([[row[0], "", *row[1:]] for row in ROWS], header=["age", "", *NAMES[1:]]),
    "label in capitals": text(changed(3, 5, ROWS[3][5].upper())),
    "row without a label": text([*ROWS, ["1", "2", "3", "4", "5", ""]]),
}


@pytest.mark.parametrize("form", FORMS)
def test_gives_the_clean_result(read, form):
    clean, result = read(text()), read(FORMS[form])
    assert outcome(result) == outcome(clean)
    assert result["solution"] == clean["solution"]


@pytest.mark.parametrize("title", ["", "Trial 7\n"])
def test_without_a_header_columns_are_numbered(read, title):
    clean, result = read(text()), read(title + text(header=None))
    assert outcome(result) == outcome(clean)
    assert result["solution"] == [NAMES.index(name) + 1 for name in clean["solution"]]


@pytest.mark.parametrize(
    ("header", "options"),
    [
        ("0,1,2,3,4,5", []),
        ("400,410,420,430,440,class", []),
        ("400,410,420,430,440,kind", ["--label", "kind"]),
        ("400,410,420,430,440,kind", ["--header", "yes"]),
    ],
)
def test_numbers_as_names(read, header, options):
    assert outcome(read(text(header=header.split(",")), *options)) == outcome(read(text()))


def test_repeated_names_are_told_apart(read):
    result = read(text(header=["x"] * 5 + ["y"]), "--size", 5)
    assert result["solution"] == ["x", "x#2", "x#3", "x#4", "x#5"]


@pytest.mark.parametrize("gap", ["", "NA", "n/a", "NaN", "?", "#DIV/0!"])
def test_gaps_are_filled_and_counted(read, gap):
    result = read(text(changed(0, 2, gap), header=None))
    assert (result["filled_cells"], result["rows"], result["features"]) == (1, 120, 5)


def test_true_and_false_are_numbers(read):
    rows = [[str(row[-1] == "sick"), *row] for row in ROWS]
    assert read(text(rows, header=["flag", *NAMES]), "--size", 1)["holdout_score"] == 1


def test_a_mistyped_label_is_pointed_out(read):
    assert read(text())["lone_classes"] == 0
    assert read(text(changed(9, 5, "sikc")))["lone_classes"] == 1


def test_text_columns_are_named(read):
    assert read(FORMS["text column"])["text_columns"] == ["note"]


def test_a_doubtful_comma_needs_the_option(read):
    content = text([[f"{i + 1},{i:03}", row[0], row[5]] for i, row in enumerate(ROWS)], ";", None)
    assert '"1,000" may mark decimals or thousands' in read(content, status=1)
    assert read(content, "--decimal", "comma")["features"] == 2


def test_a_doubtful_point_between_semicolons_needs_the_option(read):
    rows = [[f"{900 + 3 * i:,}".replace(",", "."), row[0], row[5]] for i, row in enumerate(ROWS)]
    content = text(rows, ";", None)
    assert "points in column 1 may mark decimals or thousands" in read(content, status=1)
    assert outcome(read(content, "--decimal", "comma")) == outcome(read(content.replace(".", "")))
    assert read(content + "1.5;30;well\n")["features"] == 2


FAULTS = {
    "is empty": "\n\n",
    "is not a table": "1\n2\n3\n",
    "no rows of numbers": text([]),
    ':42: "12 kg" is not a finite number': text(changed(40, 2, "12 kg")),
    ':9: "inf"': text(changed(7, 1, "inf")),
    ':9: "1e999"': text(changed(7, 1, "1e999")),
    ":122: the line that begins": text() + "1,2,3\n",
    "has 7 cells": text(changed(50, 1, "1,5")),
    ":12: a quote opens": text(changed(10, 5, '"sick')),
    "the header has 7 names": text(header=[*NAMES, "more"]),
    "same label in every row": text([[*row[:-1], "x"] for row in ROWS]),
    "too many to be classes": text([[*row[:-1], f"p{i}"] for i, row in enumerate(ROWS)]),
    "no row with a label": text([[*row[:-1], ""] for row in ROWS]),
}


@pytest.mark.parametrize("message", FAULTS)
def test_faults_are_named(read, message):
    assert message in read(FAULTS[message], status=1)


def test_limits(read):
    assert "more than 100000 columns" in read(("1," * 100_005 + "a\n") * 3, status=1)
    assert "the limits are 4000000 rows" in read("1,a\n2,b\n" * 2_000_001, status=1)


def test_a_wide_table(read):
    draw = random.Random(3)
    rows = [[*draw.choices("0123456789", k=20000), "ab"[i % 2]] for i in range(24)]
    assert read(text(rows, header=None), "--evaluations", 20)["features"] == 20000
