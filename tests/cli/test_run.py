"""`hmmeda run`: spaces, how candidates reach the command, and how its value is read."""

import html
import json
import subprocess
import sys

import pytest

ODD_ITEMS = [
    "two words",
    "it's",
    'say "hi"',
    "$(touch made)",
    "-n",
    "größe 日本",
    "=1+1",
    "a#b",
    "\\t",
]
ABC = ["--permutation", "--items", "a,b,c", "--evaluations", 10]
RECORD = """
import json, sys
with open("calls", "a") as calls:
    print(json.dumps([sys.argv[1:], sys.stdin.read().split("\\n")[:-1]]), file=calls)
print(1)
"""


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def candidates(command, tmp_path, *space):
    """Every candidate of a small space, as a worker saw them."""
    worker = 'while IFS= read -r line; do printf "%s\\n" "$line" >> seen; echo 1; done'
    words = ["--evaluations", 500, "--persistent", "--", "sh", "-c", worker]
    assert command.json("run", *space, *words)["stop"] == "exhausted"
    return sorted((tmp_path / "seen").read_text().replace("\t", "").splitlines())


@pytest.mark.parametrize(
    ("space", "expected"),
    [
        ("--permutation --items a,b,a", "aab aba baa"),
        ("--permutation --items a,b,c,d --pin 2=c --before d,a", "bcda dcab dcba"),
        ("--subset 1:3 --items a,b,c,d --require b --exclusive a,c", "ab abd b bc bcd bd"),
        ("--sequence 1:2 --items a,b --forbid a,b", "a aa b ba bb"),
        ("--sequence 2 --items a,b,c --distinct --pin 1=c", "ca cb"),
        ("--bits 2", "00 01 10 11"),
    ],
)
def test_each_space_gives_exactly_its_solutions(command, tmp_path, space, expected):
    assert candidates(command, tmp_path, *space.split()) == expected.split()


def test_choices_as_a_spreadsheet_saves_them(command, tmp_path):
    (tmp_path / "choices").write_bytes(b"\xef\xbb\xbfsize\ts\tm\tl\r\n\t\t\t\r\nfit\tx\t\t\r\n")
    assert candidates(command, tmp_path, "--choices", "choices") == ["lx", "mx", "sx"]


def test_symmetries_leave_fewer_solutions(command, tmp_path):
    space = ["--permutation", "--items", "a,b,c,d,e", "--cyclic", "--reversible"]
    assert len(candidates(command, tmp_path, *space)) == 12


def test_the_best_is_found_and_given_in_the_users_terms(command):
    count = ["--evaluations", 100, "--", "grep", "-c", "."]
    result = command.json("run", "--subset", "1:3", "--items", "x,y,z", "--maximize", *count)
    assert (result["value"], result["solution"]) == (3, ["x", "y", "z"])
    bits = ["--bits", 3, "--separator", "", "--evaluations", 100, "--maximize"]
    assert command.json("run", *bits, "--", "echo", "{}")["solution"] == [1, 1, 1]


def test_odd_items_reach_the_child_unchanged_and_stay_text(command, tmp_path):
    pandas = pytest.importorskip("pandas")
    (tmp_path / "items").write_text("\n".join(ODD_ITEMS))
    result = command.json(
        *["run", "--permutation", "--items-file", "items", "--evaluations", 3, "--journal", "log"],
        *["--", sys.executable, "-S", "-c", RECORD, "{}", "-x={}", "{+}"],
    )
    calls = [json.loads(line) for line in (tmp_path / "calls").read_text().splitlines()]
    for words, lines in calls:
        assert sorted(lines) == sorted(ODD_ITEMS)
        assert words == [",".join(lines), "-x=" + ",".join(lines), *lines]
    assert result["solution"] == calls[0][1]
    assert not (tmp_path / "made").exists()
    journal = pandas.read_csv("log", sep="\t", comment="#")
    assert list(journal.solution.map(json.loads)) == [lines for _, lines in calls]
    assert list(journal.value) == [1, 1, 1]
    assert '"=' not in (tmp_path / "log").read_text().partition("\n")[2]


@pytest.mark.parametrize(("items", "hint"), [("a, b", "blanks"), ('a,"b"', "quotes")])
def test_stray_blanks_and_quotes_are_kept_and_hinted_at(command, items, hint):
    done = command(
        "run", "--json", "--subset", 2, "--items", items, "--target", 9, "--", "wc", "-c"
    )
    assert json.loads(done.stdout)["solution"] == items.split(",")
    assert f"hint: the {hint} around" in done.stderr


def test_items_are_text_in_the_report(command, tmp_path):
    space = ["--permutation", "--items", "<script>x</script>,a&b", "--evaluations", 2]
    command("run", *space, "--report", "page.html", "--", "echo", "1")
    page = (tmp_path / "page.html").read_text()
    assert "<script>x</script>" in html.unescape(page)
    assert "<script>x" not in page


@pytest.mark.parametrize("code", ["echo 1 # {}", "x={}"])
def test_braces_inside_an_argument_are_left_and_hinted_at(command, code):
    done = command(
        "run", *ABC, "--", "sh", "-c", 'test "$0" = "x={}" -o "$0" = "echo 1 # {}" && echo 1', code
    )
    assert f'hint: the braces in "{code}"' in done.stderr


@pytest.mark.parametrize(
    ("output", "expression", "value"),
    [
        (r"7\nnoise\n -2.5e1 \r\n\n  \n", None, -25),
        ("3", None, 3),
        (r"cost 1\ncost 2, cost 34.5\nbye\n", r"cost ([\d.]+)", 34.5),
        (r"cost 1.5e-05 euros\n", r"cost ([-+.\deE]+)", 1.5e-5),
        (r"12eggs\n", r"(\d+)", 12),
        (r"n=12\r\nn=x\n", r"^n=(\d+)$", 12),
    ],
)
def test_where_the_value_is_read(command, output, expression, value):
    regex = ["--value-regex", expression] if expression else []
    assert command.json("run", *ABC, *regex, "--", "printf", output)["value"] == value


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ("--items a,b", 2, "choose one space"),
        ("--permutation --bits 3", 2, "choose one space"),
        ("--permutation", 2, "give the items"),
        ("--permutation --items a,,b", 2, "empty item"),
        ("--subset 1 --items a,b --cyclic", 2, "--cyclic goes with --permutation"),
        ("--subset 1 --items a,b,a", 1, '"a" is listed twice'),
        ("--permutation --items a,b --before a,z", 1, '--before a,z: "z" is not one of the items'),
        ("--permutation --items a,b --before a", 2, "expected two items"),
        ("--permutation --items a,b --pin 0=a", 1, "positions run from 1 to 2"),
        ("--permutation --items a,b --before a,b --before b,a", 1, "cycle"),
        ("--permutation --items a,b --before b,a --start start", 1, "'b' must come before"),
        ("--permutation --items a+b,c --separator +", 1, 'holds the separator "+"'),
        ("--choices start", 1, "start:2: expected a position's name"),
        ("--bits 2 --persistent", 2, "cannot be filled in"),
        ("--bits 2 --timeout 0", 2, "--timeout takes"),
        ("--bits 2 --value-regex [0-9]+", 2, "needs a group"),
    ],
)
def test_bad_input_is_refused_before_anything_runs(command, tmp_path, words, status, message):
    (tmp_path / "start").write_text("a\tb\n" + ("c,d\n" if "--choices" in words else ""))
    run = ["--evaluations", 5, "--", "touch", "ran", "{}"]
    assert message in command("run", *words.split(), *run, status=status).stderr
    assert not (tmp_path / "ran").exists()


def test_only_the_worst_infinity_marks_the_infeasible(command):
    assert "6 were infeasible" in command("run", *ABC, "--", "echo", "inf", status=1).stderr
    errors = command("run", *ABC, "--maximize", "--", "echo", "inf", status=1).stderr
    assert "an infeasible candidate's value is -inf" in errors


def test_a_stopping_rule_and_a_real_program_are_needed(command, tmp_path):
    assert "stopping rule" in command("run", "--bits", 2, "--", "true", status=2).stderr
    (tmp_path / "score").write_text("echo 1\n")
    assert "put ./ before" in command("run", *ABC, "--", "score", status=1).stderr
    assert "Permission denied" in command("run", *ABC, "--", "./score", status=1).stderr
    (tmp_path / "score").chmod(0o755)
    journaled = ["run", *ABC, "--journal", "log", "--", "./score"]
    assert "#!/bin/sh" in command(*journaled, status=1).stderr
    (tmp_path / "score").write_text("#!/bin/sh\necho 1\n")
    assert command.json(*journaled)["value"] == 1


def test_when_all_fail_it_stops_at_once_and_shows_a_command_that_can_be_pasted(command, tmp_path):
    script = 'echo >> calls; cat; echo "$@"; echo "it broke" >&2; exit 3'
    space = ["--sequence", 6, "--items", "it's,b c", "--evaluations", 60, "--journal", "log"]
    errors = command("run", *space, "--", "sh", "-c", script, "sh", "{+}", status=1).stderr
    assert "exited with status 3" in errors
    assert "  | it broke\n" in errors
    assert len((tmp_path / "calls").read_text()) == 16
    assert (tmp_path / "log").read_text() == ""
    shown = next(line[4:] for line in errors.splitlines() if line.startswith("  $ "))
    pasted = subprocess.run(["sh", "-c", shown], capture_output=True, text=True, check=False)
    *items, arguments = pasted.stdout.splitlines()
    assert (pasted.returncode, len(items), " ".join(items)) == (3, 6, arguments)


def test_a_group_that_drops_an_exponent_is_a_failure(command):
    words = ["--value-regex", r"cost ([\d.]+)", "--", "echo", "cost 1.5e-05"]
    assert '"1.5" without the exponent' in command("run", *ABC, *words, status=1).stderr


def test_printed_choices_serve_as_a_start(command, tmp_path):
    (tmp_path / "choices").write_text("size\ts\tm\tl\nfit\tx\ty\tfit=y\n")
    words = ["--choices", "choices", "--evaluations", 1, "--start", "-", "--", "echo", 1]
    printed = "size=l, fit=x"
    assert printed in command("run", *words, input=printed).stdout
    assert command.json("run", *words, input="m\tfit=y")["solution"] == ["m", "fit=y"]


@pytest.mark.parametrize("option", ["--start", "--known"])
def test_a_journal_is_not_taken_for_a_list_of_solutions(command, option):
    command("run", *ABC, "--journal", "log", "--", "echo", 1)
    errors = command("run", *ABC, option, "log", "--", "echo", 1, status=1).stderr
    assert "log is a journal" in errors


def test_too_many_items_are_refused_before_they_are_indexed(command, tmp_path):
    (tmp_path / "items").write_text("a\n" * 1_000_001)
    words = ["--subset", 1, "--items-file", "items", "--evaluations", 1, "--", "true"]
    assert "items: 1000001 items are past the limit" in command("run", *words, status=1).stderr


def test_a_lone_item_is_hinted_at(command):
    done = command("run", "--permutation", "--items", "jobs.txt", "--target", 1, "--", "echo", 1)
    assert "[jobs.txt] is the only item" in done.stderr


def test_a_noisy_value_that_was_never_checked_says_so(command):
    done = command("run", "--bits", 9, "--noisy", "--evaluations", 1, "--", "echo", 1)
    assert "1, the luckiest draw" in done.stdout


def test_a_report_spares_a_program_that_the_path_finds(command, tmp_path, monkeypatch):
    program = tmp_path / "cost"
    program.write_text("#!/bin/sh\necho 1\n")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    words = ["--bits", 3, "--evaluations", 1, "--report", program, "--", "cost"]
    assert "would overwrite the input" in command("run", *words, status=1).stderr
    assert program.read_text().endswith("echo 1\n")
