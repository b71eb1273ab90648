"""--report, as Chromium shows it."""

import json
import shlex
import shutil
import sys
from pathlib import Path

import pytest

DEMO = Path(__file__).resolve().parents[2] / "examples" / "demo.tsp"
MARKUP = ["<script>document.title='x'</script>", "</pre><img src=x>", "a'b\"c &amp; $d", "größe"]
PAPER = ("--algorithm", "hmm-eda", "--states", 4, "--evaluations", 2000, "--lambda", 250)

# Labels that leave their card, or that overlap a neighbour.
MISPLACED = """
const boxes = [...document.querySelectorAll('svg text')]
    .map(text => [text, text.getBoundingClientRect()]).filter(([, box]) => box.width > 0);
return boxes.filter(([text, a]) => {
    const card = text.closest('section').getBoundingClientRect();
    return a.left < card.left || a.right > card.right || boxes.some(([other, b]) => other !== text
        && a.left < b.right && b.left < a.right && a.top + 3 < b.bottom && b.top + 3 < a.bottom);
}).map(([text]) => text.textContent);
"""


@pytest.fixture(scope="module")
def browser():
    webdriver = pytest.importorskip("selenium.webdriver")
    if not shutil.which("chromedriver"):
        pytest.skip("no chromedriver")
    options = webdriver.ChromeOptions()
    options.add_argument("--headless=new")
    options.add_argument("--no-sandbox")  # containers lack the namespaces that it needs
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        yield driver


@pytest.fixture
def show(command, browser, tmp_path):
    """Opens a search's report, checks its layout wide and narrow, and returns the result."""

    def open_report(subcommand, *arguments):
        path = tmp_path / "report.html"
        result = command.json(subcommand, "--report", path, *arguments)
        browser.get(path.as_uri())
        for width in (340, 1280):
            metrics = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
            browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
            assert browser.execute_script("return document.documentElement.scrollWidth") <= width
            assert browser.execute_script(MISPLACED) == []
        assert browser.get_log("browser") == []  # a malformed attribute is logged
        assert find(browser, "script, img, link, [href], [src]") == []
        return result

    return open_report


def find(browser, selector, expression="node.textContent"):
    script = f"return [...document.querySelectorAll(arguments[0])].map(node => {expression})"
    return browser.execute_script(script, selector)


def test_a_tour_is_drawn_in_order_and_the_command_reproduces_it(show, browser, command):
    result = show("solve", DEMO, *PAPER)
    cities = find(browser, ".tour circle", "[node.cx.baseVal.value, node.cy.baseVal.value]")
    (corners,) = find(browser, ".tour polygon", "[...node.points].map(p => [p.x, p.y])")
    assert corners == [cities[city - 1] for city in result["solution"]]
    assert find(browser, ".value dd") == [str(result["value"])]
    assert find(browser, ".heat", "node.viewBox.baseVal.width") == [4, 60, 4]
    words = shlex.split(find(browser, "#command pre")[0])
    assert json.loads(command(*words[1:]).stdout)["solution"] == result["solution"]


def test_a_gantt_chart_fills_the_makespan(show, browser, tmp_path):
    shop = tmp_path / "shop"
    shop.write_text("3 2\n3 1 4\n2 5 1\n")
    show("solve", shop)
    assert find(browser, ".bar")[-1] == "Job 3: 8 to 9"
    ends = find(browser, ".bar", "node.getBoundingClientRect().right")
    assert len(ends) == 6
    (edge,) = find(browser, "#solution .base", "node.getBoundingClientRect().right")
    assert max(ends) == pytest.approx(edge, abs=1)


def test_a_comparison_draws_each_median_where_its_axis_says(show, browser):
    listed = "anneal:move=reverse:first-temperature=0.2,random,ga:population=30"
    compared = show("compare", DEMO, "--algorithms", listed, "--evaluations", 3000, "--seed", 1)
    rows = sorted(compared["results"], key=lambda row: row["mean"])
    assert find(browser, "td:first-child") == [row["algorithm"] for row in rows]
    assert [len(find(browser, part)) for part in (".curve", ".band", ".box circle")] == [6, 6, 30]

    def read_off(ticks, places):
        (first, start), (last, stop) = ticks[0], ticks[-1]
        return [first + (last - first) * (place - start) / (stop - start) for place in places]

    medians = pytest.approx([row["median"] for row in rows], rel=0.005)
    across = find(browser, "#boxes text[dy]", "[+node.textContent, node.x.baseVal[0].value]")
    assert read_off(across, find(browser, ".median", "node.x1.baseVal.value")) == medians
    chart = "#convergence figure:first-child "
    percent = "[+node.textContent, parseFloat(node.getAttribute('y'))]"
    ends = find(browser, chart + ".curve", "node.getPointAtLength(1e9).y")
    assert read_off(find(browser, chart + "text[dy='4']", percent), ends[::-1]) == medians


def test_column_names_stay_text(show, browser, tmp_path):
    table = tmp_path / "<b>it's $(mine).tsv"
    names = [name.replace('"', "") for name in MARKUP]
    rows = [f"{i % 2}\t{i % 3}\t{i % 5}\t{i}\t{'ab'[i % 2]}" for i in range(40)]
    table.write_text("\n".join(["\t".join([*names, "label"]), *rows]))
    result = show("select", table, "--size", 2)
    assert find(browser, ".chips li") == names
    assert find(browser, ".chosen") == result["solution"]
    assert str(table) in shlex.split(find(browser, "#command pre")[0])
    assert find(browser, "b") == []


@pytest.mark.parametrize("value", ["5", "(-1) ** len(input()) * 1.7e308", "len(input()) * 1e-310"])
def test_items_stay_text_and_any_values_fit_the_axes(show, browser, tmp_path, value):
    items = tmp_path / "items"
    items.write_text("\n".join(MARKUP))
    program = (sys.executable, "-S", "-c", f"print({value})")
    options = ("--items-file", items, "--evaluations", 8, "--seed", 1, "--objective-id", "x")
    result = show("run", "--permutation", *options, "--", *program)
    assert find(browser, ".chosen") == result["solution"]
    assert len(find(browser, "#convergence text[dy='4']")) >= 4
    assert tuple(shlex.split(find(browser, "#command pre")[0])[-4:]) == program
