"""solve and score, and the frame that every search shares."""

import csv
import json
import os
import pty
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
DEMO = ROOT / "examples" / "demo.tsp"
QUICK = ("--evaluations", 300, "--seed", 1)
INSTANCES = {
    "tsp": "NAME: five\nTYPE: TSP\nDIMENSION: 5\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n"
    "1 0 0\n2 40 30\n3 0 30\n4 40 0\n5 20 0\nEOF\n",
    "qap": "3\n0 1 2\n1 0 3\n2 3 0\n\n0 5 7\n5 0 11\n7 11 0\n",
    "flowshop": "3 2\n3 1 4\n2 5 1\n",
    "lop": "3\n0 1 2\n3 0 4\n5 6 0\n",
}


@pytest.fixture
def five(tmp_path):
    path = tmp_path / "five.tsp"
    path.write_text(INSTANCES["tsp"])
    return path


def best_known(data):
    with (data / "best-known.tsv").open() as table:
        return list(csv.DictReader(table, delimiter="\t"))


def test_published_tours_score_their_optima(command, data):
    optima = {row["file"]: float(row["best_known"]) for row in best_known(data)}
    tours = sorted(data.glob("tsplib/*.opt.tour"))
    assert tours
    for tour in tours:
        name = f"tsplib/{tour.name.removesuffix('.opt.tour')}.tsp"
        assert command.json("score", data / name, tour)["value"] == optima[name]


def test_published_assignments_score_what_they_state(command, data):
    read_directly = {"kra30a": 134770, "tho30": 214826}
    solutions = sorted(data.glob("qaplib/*.sln"))
    assert solutions
    for solution in solutions:
        files = solution.with_suffix(".dat"), solution
        stated = int(solution.read_text().split()[1])
        done = command("score", "--json", *files)
        assert json.loads(done.stdout)["value"] == read_directly.get(solution.stem, stated)
        assert ("--inverse" in done.stderr) == (solution.stem in read_directly)
        if solution.stem in read_directly:
            assert command.json("score", *files, "--inverse")["value"] == stated


def test_every_public_instance_is_recognized_and_bounded_by_its_record(command, data):
    kinds = {"tsplib": "tsp", "qaplib": "qap", "flowshop": "flowshop", "lolib": "lop"}
    for row in best_known(data):
        folder = row["file"].split("/")[0]
        if folder in kinds:
            instance = int(row["instance"][2:]) if row["file"].endswith("tai20_5.txt") else 1
            options = ("--instance", instance, "--algorithm", "random", *QUICK)
            result = command.json("solve", data / row["file"], *options)
            assert result["problem"] == kinds[folder]
            assert len(result["solution"]) == int(row["size"].split("x")[0])
            gap = result["value"] - float(row["best_known"])
            assert (-gap if folder == "lolib" else gap) >= 0


def test_a_flow_shop_reaches_its_proven_optimum(command, data):
    shop = data / "flowshop/tai20_5.txt"
    options = ("--instance", 4, "--algorithms", "anneal", "--evaluations", 50000, "--seed", 1)
    assert command.json("compare", shop, *options)["value"] == 1293


@pytest.mark.parametrize(
    ("kind", "best"), [("tsp", 140), ("qap", 80), ("flowshop", 9), ("lop", 14)]
)
def test_the_output_scores_and_starts_as_the_result_says(command, tmp_path, kind, best):
    instance, output = tmp_path / "instance", tmp_path / "best"
    instance.write_text(INSTANCES[kind])
    result = command.json("solve", instance, "--output", output)
    assert (result["problem"], result["value"], result["stop"]) == (kind, best, "exhausted")
    assert command.json("score", instance, output)["value"] == best
    again = command.json("solve", instance, "--start", output, "--evaluations", 1)
    assert again["solution"] == result["solution"]
    assert sorted(os.listdir(tmp_path)) == ["best", "instance"]


def test_the_default_budget_and_the_reported_seed(command):
    first = command.json("solve", DEMO, "--algorithm", "random")
    assert (first["evaluations"], first["stop"], first["failures"]) == (60000, "evaluations", 0)
    plain = command("solve", DEMO, "--algorithm", "random", "--seed", first["seed"])
    assert f"Tour length  {first['value']}\n" in plain.stdout
    assert " ".join(map(str, first["solution"])) in plain.stdout
    assert not plain.stderr


def test_a_journal_follows_the_instance_and_not_its_name(command, tmp_path):
    journal, copy = tmp_path / "journal", tmp_path / "copy.tsp"
    first = command.json("solve", DEMO, "--journal", journal, *QUICK)
    copy.write_text(DEMO.read_text(), newline="\r\n")
    again = command.json("solve", copy, "--journal", journal, "--evaluations", 300)
    assert (again["replayed"], again["solution"]) == (300, first["solution"])
    copy.write_text(DEMO.read_text().replace("\n60 ", "\n60 1"))
    assert "objective" in command("solve", copy, "--journal", journal, status=1).stderr


@pytest.mark.parametrize(
    "text",
    [
        "2\t1\t3\t4\t5\t9\n1\t2\t3\t4\t5\t7.5\n",
        "\ufeffMy runs\r\na,b,c,d,e,value\r\n2,1,3,4,5,9\r\n,,,,,\r\n1, 2, 3, 4, 5, 7.5,\r\n",
        '"1";"2";"3";"4";"5";"7.5"',
        "1.0e+00 2.0e+00 3.0e+00 4.0e+00 5.0e+00 7.5e+00\r",
    ],
)
def test_known_solutions_as_people_save_them(command, five, text):
    result = command.json("solve", five, "--known", "-", input=text)
    assert (result["value"], result["solution"], result["best_at"]) == (7.5, [1, 2, 3, 4, 5], 0)


@pytest.mark.parametrize(
    ("option", "text", "message"),
    [
        ("--known", "1\t2\t3\t4\t5\tn/a\n", ":1: the line must end in a value"),
        ("--known", "value\n", "holds no solution"),
        ("--start", "1\t2\t3\t4\t5\n\n1\t2\t3\t4\t6\n", ':3: unknown item "6"'),
        ("--start", "1 2 3 4 5\n1 2 3 4 5 2\n", ":2: a solution has at most 5 items"),
        ("--start", "TOUR_SECTION\n1\n2\n2\n4\n5\n-1\n", ":4: item 2 is listed twice"),
    ],
)
def test_wrong_solutions_name_their_line(command, five, option, text, message):
    assert message in command("solve", five, option, "-", input=text, status=1).stderr


@pytest.mark.parametrize(("encoding", "line"), [("UTF-16", 1), ("CP1252", 2)])
def test_another_encoding_must_be_named(command, five, encoding, line):
    five.write_text("\n" + INSTANCES["tsp"].replace("five", "fünf"), encoding=encoding)
    assert f"five.tsp:{line}: not UTF-8" in command("solve", five, status=1).stderr
    assert "fünf" in command("solve", five, "--encoding", encoding).stdout


def test_a_character_may_straddle_two_reads(command, five):
    five.write_text("COMMENT:" + "€" * 50000 + "\n" + INSTANCES["tsp"])
    assert command.json("solve", five)["value"] == 140


def test_a_huge_file_is_refused_unread(command, tmp_path):
    with (tmp_path / "huge").open("wb") as sparse:
        sparse.truncate(3 << 30)
    assert "limit of 2 GiB" in command("solve", tmp_path / "huge", status=1).stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ((), "Usage"),
        (("slove",), '"slove"'),
        (("solve",), "usage: hmmeda solve FILE"),
        (("solve", DEMO, "more"), '"more"'),
        (("solve", DEMO, "--evaluation", 5), "--evaluation: unknown option"),
        (("solve", DEMO, "--evaluations"), "missing argument"),
        (("solve", DEMO, "--evaluations", "many"), "many"),
        (("solve", DEMO, "--instance", "-1"), "--instance takes a whole number"),
        (("solve", "--output", "a!#:+", DEMO), "cannot hold"),
        (("run", "--bits", 2, "wc", "-l"), "put -- before the command"),
        (("solve", DEMO, "--maximize"), "--maximize"),
        (("solve", DEMO, "--problem", "vrp"), "vrp"),
        (("solve", DEMO, "--encoding", "runes"), "runes"),
        (("solve", DEMO, "--algorithm", "random", "--mu", 5), "mu"),
    ],
)
def test_bad_usage(command, words, message):
    done = command(*words, status=2)
    assert message in done.stderr
    assert not done.stdout


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--output", "five.tsp"), "would overwrite the input"),
        (("--report", "link"), "would overwrite the input"),
        (("--journal", "new", "--output", "./new"), "the file of --journal"),
        (("--output", "new", "--report", "new"), "the file of --report"),
        (("--output", "missing/best"), "No such file"),
        (("--report", "."), "Is a directory"),
    ],
)
def test_outputs_are_checked_before_the_search(command, five, options, message):
    (five.parent / "link").symlink_to(five)
    done = command("solve", five, *options, cwd=five.parent, status=1)
    assert message in done.stderr
    assert not done.stdout
    assert five.read_text() == INSTANCES["tsp"]
    assert sorted(os.listdir(five.parent)) == ["five.tsp", "link"]


def test_a_replaced_file_keeps_its_links_and_permissions(command, five):
    output, link = five.with_name("best"), five.with_name("link")
    output.touch(0o600)
    link.symlink_to(output)
    command("solve", five, "--output", link)
    assert link.is_symlink()
    assert "TOUR_SECTION" in output.read_text()
    assert output.stat().st_mode & 0o777 == 0o600
    assert "TOUR_SECTION" in command("solve", five, "--output", "/dev/stdout").stdout


def test_a_failed_write_keeps_the_old_file_and_prints_the_result(command, tmp_path):
    output = tmp_path / "best"
    output.write_text("old")

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    done = command("solve", DEMO, *QUICK, "--output", output, preexec_fn=limit_files, status=1)
    assert "Tour length" in done.stdout
    assert "cannot write" in done.stderr
    assert (output.read_text(), os.listdir(tmp_path)) == ("old", ["best"])


@pytest.mark.parametrize(
    ("words", "progress", "stop"),
    [
        (("solve", "--algorithm", "random"), b"evaluations", signal.SIGINT),
        (("solve", "--algorithm", "hmm-eda"), b"best", signal.SIGTERM),
        (("compare", "--algorithms", "random,ga"), b"0 of 20 runs", signal.SIGINT),
    ],
)
def test_a_terminal_sees_progress_and_a_signal_gives_the_best_so_far(
    command, words, progress, stop
):
    screen, terminal = pty.openpty()
    arguments = [command.path, *words, DEMO, "--seconds", "250", "--json"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=terminal) as process:
        os.close(terminal)
        shown = os.read(screen, 1000)
        process.send_signal(stop)
        result = json.loads(process.communicate()[0])
    os.close(screen)
    assert progress in shown
    assert result.get("stop") == "interrupted" or result["runs"] == 0
    assert process.returncode == 128 + stop
    order = " ".join(map(str, result["solution"]))
    assert command.json("score", DEMO, "-", input=order)["value"] == result["value"]


def test_help_has_examples_and_every_algorithm_option(command):
    assert "hmmeda score" in command("--help").stdout
    assert command("--version").stdout.startswith("hmmeda 0.")
    text = command("solve", "--help").stdout
    assert text == command("help", "solve").stdout
    for expected in ("--states N", "--journal FILE", "Default: 750.", "Examples:\n  hmmeda solve"):
        assert expected in text


def test_the_reference_page_is_current(command):
    advice = "run: build/hmmeda help options > docs/options.md"
    assert command("help", "options").stdout == (ROOT / "docs" / "options.md").read_text(), advice


@pytest.mark.parametrize("words", ["solve", "compare --algorithms random --runs 1"])
def test_the_report_outlives_a_closed_pipe(command, tmp_path, words):
    shop, page = tmp_path / "shop", tmp_path / "page.html"
    shop.write_text("3000 1\n" + "1 " * 3000)
    reader, writer = os.pipe()
    os.close(reader)
    options = [shop, "--evaluations", "2", "--report", page]
    done = subprocess.run([command.path, *words.split(), *options], stdout=writer, check=False)
    os.close(writer)
    assert done.returncode == -signal.SIGPIPE
    assert page.exists()


def test_a_second_ctrl_c_quits_at_once_unless_it_is_an_echo(command, tmp_path):
    os.mkfifo(tmp_path / "unread")
    screen, terminal = pty.openpty()
    arguments = [command.path, "solve", DEMO, "--seconds", "250", "--output", tmp_path / "unread"]
    with subprocess.Popen(arguments, stderr=terminal) as process:
        try:
            os.read(screen, 1000)
            for pause in (0.02, 1.3):
                process.send_signal(signal.SIGINT)
                time.sleep(pause)
            assert process.poll() is None
            process.send_signal(signal.SIGINT)
            assert process.wait(timeout=10) == -signal.SIGINT
        finally:
            process.kill()
    os.close(screen)
    os.close(terminal)


def test_the_journal_of_a_changed_instance_is_refused_with_the_cause(command, five, tmp_path):
    words = ["solve", five, "--journal", tmp_path / "log"]
    command(*words)
    five.write_text(INSTANCES["tsp"].replace("5 20 0", "5 21 0"))
    assert "numbers have changed" in command(*words, status=1).stderr
