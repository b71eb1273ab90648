"""`hmmeda run` with children that misbehave, and runs that are interrupted."""

import json
import os
import random
import signal
import subprocess
import time
from pathlib import Path

import pytest

ABC = ["--permutation", "--items", "a,b,c", "--evaluations", 10]
NINE = ["--permutation", "--items", "1,2,3,4,5,6,7,8,9", "--seed", 7]
WEIGH = "v=0; for x; do v=$(((v * 3 + x) % 1000)); done; echo $v"
RESULT = ("value", "solution", "evaluations", "failures", "best_at", "stop")


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def shell(script):
    return ["--", "sh", "-c", script, "sh", "{+}"]


def worker(script):
    return ["--persistent", "--", "sh", "-c", script]


def outcome(result):
    return [result[key] for key in RESULT]


def lines(path):
    return Path(path).read_text().splitlines() if Path(path).exists() else []


def start(command, *words):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([command.path, "run", "--json", *map(str, words)], **pipes)


def wait_until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.001)


def is_gone(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] == "Z"
    except (FileNotFoundError, ProcessLookupError):
        return True


def test_a_time_out_ends_the_whole_group(command):
    script = 'test "$*" != "a b c" || { trap "" TERM; sleep 600 & echo $! > pid; wait; }; echo 1'
    done = command("run", "--json", *ABC, "--timeout", 1, *shell(script))
    assert json.loads(done.stdout)["failures"] == 1
    assert "timed out after 1 s" in done.stderr
    wait_until(lambda: is_gone(lines("pid")[0]))


def test_seconds_end_a_run_whose_command_hangs(command):
    done = command("run", "--bits", 2, "--seconds", 0.1, "--", "sleep", 600, status=1)
    assert "--seconds ran out before the first evaluation" in done.stderr
    Path("known").write_text("0 1 5\n")
    words = ["--bits", 2, "--seconds", 0.1, "--known", "known", "--", "sleep", 600]
    assert command.json("run", *words)["stop"] == "seconds"


def test_a_run_that_breaks_is_not_called_interrupted(command):
    script = r"read l; echo 1; read l; printf '1\n2\n'; cat"
    done = command("run", "--json", *ABC, *worker(script), status=1)
    assert json.loads(done.stdout)["stop"] == "failed"


def test_a_child_may_ignore_its_input_or_leave_a_process_behind(command):
    script = "sleep 600 & echo $! >> pids; echo 4 > /dev/stdout"
    words = ["--bits", 90000, "--algorithm", "random", "--evaluations", 2, "--jobs", 2]
    assert command.json("run", *words, "--", "sh", "-c", script)["value"] == 4
    wait_until(lambda: all(map(is_gone, lines("pids"))))


def test_a_long_input_arrives_whole(command):
    words = ["--bits", 90000, "--algorithm", "random", "--evaluations", 2]
    assert command.json("run", *words, "--", "wc", "-l")["value"] == 90000


@pytest.mark.parametrize("regex", [[], ["--value-regex", "([0-9]+)"]])
def test_a_flood_of_output_takes_no_memory(command, regex):
    script = (
        "peak() { awk '/VmHWM/ { print $2 }' /proc/$PPID/status; }; before=$(peak);"
        "head -c 50000000 /dev/zero >&2; head -c 20000000 /dev/zero | tr '\\0' x;"
        "yes | head -200000; echo $(($(peak) - before))"
    )
    if regex and "asan" in str(command.path):
        pytest.skip("the sanitizer holds on to what regexec frees")
    result = command.json("run", "--bits", 1, "--evaluations", 1, *regex, *shell(script))
    assert result["value"] < 10000


def test_failures_are_retried_and_counted(command):
    script = 'test $1 = a && kill -9 $$; test -e "$*" && echo 1 && exit; touch "$*"; echo oops'
    done = command("run", "--json", *ABC, "--retries", 2, *shell(script))
    result = json.loads(done.stdout)
    assert (result["evaluations"], result["failures"], result["retries"]) == (6, 2, 8)
    assert "failed 3 times: it was ended by signal 9" in done.stderr


@pytest.mark.parametrize(
    ("script", "failures"),
    [
        ('while read a b; do test $a = a && exit 1; echo "$PYTHONUNBUFFERED"; done', 2),
        ("read line; echo 1; sleep 0.02", 0),
        ("while read a b; do test $a = a && echo nan || echo 1; done", 2),
        ("while read a b; do test $a = a && echo wait && sleep 5 && echo 0 || echo 1; done", 2),
    ],
)
def test_a_worker_that_dies_or_rambles_is_restarted(command, script, failures):
    result = command.json("run", *ABC, *worker(script))
    assert (result["value"], result["evaluations"], result["failures"]) == (1, 6, failures)


@pytest.mark.parametrize("answer", [r"printf '1\n2\n'", "echo 1; sleep 0.01; echo 2"])
def test_surplus_output_is_an_error(command, answer):
    done = command("run", *ABC, *worker(f"while read line; do {answer}; done"), status=1)
    assert "surplus output" in done.stderr


def test_a_worker_that_does_not_flush_brings_a_hint(command):
    with start(command, *ABC, *worker("sed s/.*/1/")) as process:
        assert "flush" in process.stderr.readline()
        process.terminate()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interruption_leaves_no_child_and_no_false_failure(command, number):
    script = (
        "if test -e hang -a -s log && grep -q ^evaluated log;"
        f"then sleep 600 & echo $! >> pids; wait; fi; {WEIGH}"
    )
    words = [*NINE, "--evaluations", 30, "--jobs", 2, "--journal", "log", *shell(script)]
    Path("hang").touch()
    with start(command, *words) as process:
        wait_until(lambda: len(lines("pids")) == 2)
        process.send_signal(number)
        assert json.loads(process.stdout.read())["stop"] == "interrupted"
    assert process.returncode == 128 + number
    wait_until(lambda: all(map(is_gone, lines("pids"))))
    Path("hang").unlink()
    whole = command.json("run", *NINE, "--evaluations", 30, *shell(WEIGH))
    assert outcome(command.json("run", *words)) == outcome(whole)


def test_jobs_whose_evaluations_take_random_times_change_nothing(command):
    script = f"sleep 0.00$(($$ * 7 % 10)); test $1 != 5 || exit 1; {WEIGH}"
    results = [
        outcome(command.json("run", *NINE, "--evaluations", 100, "--jobs", jobs, *shell(script)))
        for jobs in (1, 2, 8)
    ]
    assert results[0] == results[1] == results[2]


def test_a_hundred_killed_runs_end_as_if_they_had_not_been(command):
    jobs, budget = 3, 200
    script = (
        f'weigh() {{ {WEIGH}; }}; while read line; do echo "$line" >> "$CALLS"; weigh $line; done'
    )
    words = [*NINE, "--evaluations", budget, "--jobs", jobs]
    os.environ["CALLS"] = "whole"
    expected = outcome(command.json("run", *words, *worker(script)))
    draws = random.Random(1)
    cut_short = 0
    for run in range(100):
        calls = os.environ["CALLS"] = f"calls{run}"
        journaled = [*words, "--journal", f"log{run}", *worker(script)]
        moment = draws.randrange(budget)
        with start(command, *journaled) as process:
            while len(lines(calls)) < moment and process.poll() is None:
                time.sleep(0.0002)
            process.kill()
        result = command.json("run", *journaled)
        cut_short += 0 < result["replayed"] < budget
        assert outcome(result) == expected
        assert budget <= len(lines(calls)) <= budget + jobs
    del os.environ["CALLS"]
    assert cut_short >= 20


def test_a_journal_knows_its_script_but_not_the_files_that_it_writes(command):
    Path("score").write_text('echo >> "$1"; echo 1\n')
    words = ["run", "--bits", 8, "--journal", "log", "--evaluations"]
    command(*words, 5, "--", "sh", "score", "calls")
    assert command.json(*words, 8, "--", "sh", "score", "calls")["replayed"] == 5
    Path("score").write_text("echo 2\n")
    before = Path("log").read_bytes()
    assert "--objective-id" in command(*words, 9, "--", "sh", "score", "calls", status=1).stderr
    assert Path("log").read_bytes() == before
    same = ["--objective-id", before.split(b'"')[1].decode()]
    assert command.json(*words, 9, *same, "--", "sh", "score")["replayed"] == 8


def test_a_full_disk_stops_the_run_with_the_best_so_far(command):
    words = [
        "run",
        "--json",
        *map(str, NINE),
        "--evaluations",
        "100",
        "--journal",
        "log",
        *shell(WEIGH),
    ]
    limited = ["sh", "-c", 'ulimit -f 2; exec "$@"', "sh", command.path, *words]
    done = subprocess.run(limited, capture_output=True, text=True, check=False)
    assert (done.returncode, json.loads(done.stdout)["stop"]) == (1, "failed")
    assert "cannot write the journal" in done.stderr
    assert json.loads(command(*words).stdout)["replayed"] > 0


def test_lines_sent_ahead_to_a_quick_worker_keep_their_own_values(command):
    """The worker crashes on some candidates, says NaN to others, and retires now and then."""
    script = (
        f"weigh() {{ {WEIGH}; }}; n=0; while read a b c rest; do case $a$b$c in 123) exit 1;;"
        "32?) echo nan;; *) weigh $a $b $c $rest;; esac; test $((n += 1)) -lt 150 || exit 0; done"
    )
    words = [*NINE, "--algorithm", "random", "--evaluations", 4000]
    one_at_a_time = command.json("run", *words, "--journal", "log", *worker(script))
    assert one_at_a_time["failures"] > 30
    for jobs in (1, 3):
        result = command.json("run", *words, "--jobs", jobs, *worker(script))
        assert outcome(result) == outcome(one_at_a_time)


def test_closed_standard_streams_harm_neither_the_journal_nor_the_result(command):
    words = ["run", "--json", *ABC, "--journal", "log", *shell('test "$1" = a && echo 1')]
    for closed in ("2>&-", "<&-"):
        line = ["sh", "-c", f'"$@" {closed}', "sh", command.path, *map(str, words)]
        assert json.loads(subprocess.check_output(line))["failures"] == 4
    assert command.json(*words)["replayed"] == 6
