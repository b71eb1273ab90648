"""`hmmeda select`: what it finds, what it reports and what it writes."""

import csv
import random

import pytest


def save(path, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def planted(rows=300, label=lambda b, e: "yes" if b * e > 0 else "no"):
    """Only columns b and e matter, and only together."""
    draw = random.Random(1)
    cells = [[round(draw.gauss(0, 1), 4) for _ in range(6)] for _ in range(rows)]
    return [[*"abcdef", "outcome"]] + [[*row, label(row[1], row[4])] for row in cells]


def select(command, path, *options, size=2):
    return command.json("select", path, "--size", size, "--seed", 1, *options)


def test_finds_the_planted_pair_and_leads_with_the_held_out_score(command, tmp_path):
    path = save(tmp_path / "t.csv", planted())
    result = select(command, path)
    assert result["solution"] == ["b", "e"]
    assert (result["metric"], result["baseline_score"]) == ("balanced", 0.5)
    assert result["holdout_score"] > 0.9 > result["all_features_score"]
    assert (result["search_rows"], result["holdout_rows"]) == (225, 75)
    lines = command("select", path, "--size", 2, "--seed", 1).stdout.splitlines()
    assert lines[0].startswith("Held-out score")
    assert f"{result['holdout_score']:.4f}" in lines[0]
    assert lines[3].startswith("Search's own score")


def test_a_range_of_sizes_and_more_neighbors(command, tmp_path):
    result = select(command, save(tmp_path / "t.csv", planted()), "--neighbors", 5, size="1:4")
    assert (result["solution"], result["neighbors"]) == (["b", "e"], 5)


@pytest.mark.parametrize("label", [lambda b, e: b + e, lambda b, e: round(20 * (b + e))])
def test_a_continuous_target_is_scored_by_r2(command, tmp_path, label):
    result = select(command, save(tmp_path / "t.csv", planted(label=label)))
    assert (result["metric"], result["classes"], result["solution"]) == ("r2", 0, ["b", "e"])
    assert result["holdout_score"] > 0.9
    assert -0.05 < result["baseline_score"] <= 0


def test_never_one_class_a_value(command, tmp_path):
    path = save(tmp_path / "t.csv", planted(label=lambda b, e: b + e))
    done = command("select", path, "--size", 2, "--metric", "accuracy", status=1)
    assert "--metric r2" in done.stderr


def test_many_classes(command, tmp_path):
    rows = planted(label=lambda b, e: 2 * (b > 0) + (e > 0))
    result = select(command, save(tmp_path / "t.csv", rows))
    assert (result["classes"], result["baseline_score"]) == (4, 0.25)
    assert result["solution"] == ["b", "e"]


@pytest.mark.parametrize("protocol", ["holdout", "paper"])
def test_row_order_and_threads_change_nothing(command, tmp_path, protocol):
    header, *rows = planted()
    rows = [[round(cell) for cell in row[:-1]] + row[-1:] for row in rows]
    results = []
    for threads in (1, 2):
        random.Random(threads).shuffle(rows)
        path = save(tmp_path / "t.csv", [header, *rows])
        results.append(select(command, path, "--protocol", protocol, "--threads", threads))
        del results[-1]["seconds"]
    assert results[0] == results[1]
    assert ("holdout_score" in results[0]) == (protocol == "holdout")


def test_a_large_table_is_sampled_and_says_so(command, tmp_path):
    path = save(tmp_path / "t.csv", planted(21000))
    assert "stratified sample of 15000" in command("select", path, "--size", 2).stdout


def test_a_journal_resumes_with_its_split(command, tmp_path):
    words = ["select", save(tmp_path / "t.csv", planted()), "--size", 3]
    words += ["--journal", tmp_path / "journal", "--evaluations", 10]
    first, again = command.json(*words), command.json(*words)
    assert again["replayed"] == 10
    assert (again["seed"], again["holdout_score"]) == (first["seed"], first["holdout_score"])
    command(*words, "--neighbors", 3, status=1)


def test_output_keeps_the_cells_as_they_were_but_for_formulas(command, tmp_path):
    rows = planted(label=lambda b, e: "=1+1" if b * e > 0 else 'say "no", then')
    rows[5][1] = "NA"
    rows = [[row[-1], *row[:-1]] for row in rows]
    output = tmp_path / "few.csv"
    select(command, save(tmp_path / "t.csv", rows), "--label", "outcome", "--output", output)
    expected = [[row[0].replace("=", "'="), str(row[2]), str(row[5])] for row in rows]
    assert list(csv.reader(output.read_text().splitlines())) == expected


def test_output_never_replaces_the_table(command, tmp_path):
    path = save(tmp_path / "t.csv", planted())
    before = path.read_bytes()
    command("select", path, "--size", 2, "--output", path, status=1)
    assert path.read_bytes() == before


def test_labels_from_their_own_file(command, tmp_path):
    rows = planted()
    whole = select(command, save(tmp_path / "whole.csv", rows))
    path = save(tmp_path / "t.csv", [row[:-1] for row in rows])
    output = tmp_path / "few.csv"
    for first, name in ((0, "outcome"), (1, "label")):
        labels = save(tmp_path / "labels", [row[-1:] for row in rows[first:]])
        result = select(command, path, "--labels-file", labels, "--output", output)
        assert result["holdout_score"] == whole["holdout_score"]
        assert output.read_text().splitlines()[:2] == [
            f"b,e,{name}",
            f"{rows[1][1]},{rows[1][4]},{rows[1][6]}",
        ]
    save(labels, [row[-1:] for row in rows[5:]])
    done = command("select", path, "--size", 2, "--labels-file", labels, status=1)
    assert "296 labels" in done.stderr


def test_warns_of_a_chosen_row_number(command, tmp_path):
    header, *rows = planted()
    rows = [[number, *row] for number, row in enumerate(sorted(rows, key=lambda row: row[-1]))]
    path = save(tmp_path / "t.csv", [["id", *header], *rows])
    assert "column id only numbers the rows" in command("select", path, "--size", 1).stdout
    assert select(command, path, "--ignore", "ID, a", "--ignore", "4-5")["features"] == 3


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        ([], 2, "--size"),
        (["--size", 7], 1, "the table has 6"),
        (["--size", 2, "--metric", "f1"], 2, "accuracy, balanced or r2"),
        (["--size", 2, "--metric", "r2"], 1, "is not a number"),
        (["--size", 2, "--label", "result"], 1, "a, b, c"),
        (["--size", 2, "--ignore", "8"], 1, "from 1 to 7"),
        (["--size", 2, "--ignore", "1-6"], 1, "no column of numbers"),
        (["--size", 2, "--neighbors", 500], 1, "too few rows"),
        (["--size", 2, "--label", 1, "--labels-file", "x"], 2, "not both"),
    ],
)
def test_bad_options(command, tmp_path, options, status, message):
    path = save(tmp_path / "t.csv", planted())
    assert message in command("select", path, *options, status=status).stderr


@pytest.mark.parametrize(
    ("name", "rows", "features", "text_columns"),
    [
        ("spambase.data", 4601, 57, []),
        ("spambase-header.csv", 4601, 57, []),
        ("sonar.csv", 208, 60, []),
        ("ionosphere.csv", 351, 34, []),
        ("clean1.data", 476, 166, [1, 2]),
        ("madelon_valid.data", 600, 500, []),
    ],
)
def test_public_tables(command, data, name, rows, features, text_columns):
    labels = ["--labels-file", data / "tables/madelon_valid.labels"] if "madelon" in name else []
    result = select(command, data / "tables" / name, "--evaluations", 20, *labels)
    assert (result["rows"], result["features"], result["classes"]) == (rows, features, 2)
    assert result["text_columns"] == text_columns


def test_hmm_eda_reaches_the_papers_accuracy_on_spambase(command, data):
    options = ["--protocol", "paper", "--algorithm", "hmm-eda", "--evaluations", 20000]
    result = select(command, data / "tables/spambase.data", *options, "--count-repeats", size=8)
    assert result["metric"] == "accuracy"
    assert result["value"] > 0.89
