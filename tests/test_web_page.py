"""The web page and the reports, in a real browser."""

import json
import re
import shutil
from functools import cache

import pytest
from helpers import named
from playwright.sync_api import expect, sync_playwright
from web_site import WEB, serving

import tfner
from tfner.cli import main
from tfner.languages import get_language

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
QUIET = "gpu quic background-networking component-update sync".split()
TWINET = "twinet-english"
GRAPH, WASM = "tokens-to-tags.onnx", "ort-wasm-simd-threaded.wasm"
AWKWARD = [
    "\U0001f680 Off to Bogotá. “Ana can’t,” said Acme Inc. It left the U.S.",
    "We toured New\u00a0Zealand <b>twice</b>, and Ger-\nmany &amp; Ｊａｐａｎ.",
    "Tómas Ruíz met ÉMILE Zolà and Mårtin O’Brién in Pàris, at the Hôtel Çentral in Москва.",
    "He paid ₹7,50,000 at 2024-11-09T08:05:00Z, and 3\ufe0f\u20e3 people came.",
    "09/11/2024, 07:15 - Yolanda: \x1b[33mInes Prado\x1b[0m is nearly there",
]
KEEP_MESSAGES = """
window.messages = [];
window.Worker = class extends Worker {
  constructor(...given) {
    super(...given);
    this.addEventListener("message", ({ data }) => messages.push(data));
  }
};
"""

pytestmark = pytest.mark.skipif(
    not (CHROMIUM and (WEB / "node_modules").exists()),
    reason="needs chromium, and npm install in export/web",
)
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    """The small export of the manual."""

    @cache
    def export(name):
        folder = tmp_path_factory.mktemp("web") / name
        options = "--precision", "int8", "--max-words", "20000"
        assert main(["export", name, str(folder), *options]) == 0
        return folder

    return export


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as driver:
        flags = [f"--disable-{name}" for name in QUIET] + ["--no-first-run"]
        yield driver.chromium.launch(executable_path=CHROMIUM, args=flags)


@pytest.fixture
def page(browser):
    with browser.new_page() as page:
        yield page


def settle(page):
    same = "() => result.textContent === text.value"
    page.wait_for_function(same, timeout=60_000)


def assert_as_in_python(page, folder):
    settle(page)
    wanted = tfner.load(folder, context="sentence")(page.input_value("#text"))
    marks = page.eval_on_selector_all(
        "mark", "all => all.map(m => [m.textContent, m.dataset.label, m.title.split(' ')[1]])"
    )
    assert [(text, label) for text, label, _ in marks] == named(wanted)
    scores = [entity.score for entity in wanted.entities]
    assert [float(score) for *_, score in marks] == pytest.approx(scores, abs=0.0051)
    expect(page.locator("#status")).to_have_text(f"Entities: {len(marks)}")


@pytest.mark.parametrize("name", ["brnn-cnn-ontonotes", TWINET])
def test_the_page_gives_the_entities_of_python(page, small, name):
    with serving(small(name)) as site:
        page.goto(site.address)
        for text in "\n\n".join(AWKWARD + get_language("en").sample_texts()), " ", "Lima", "":
            page.fill("#text", text)
            assert_as_in_python(page, small(name))


def test_typing_in_a_long_text_redoes_one_sentence(page, small):
    page.add_init_script(KEEP_MESSAGES)
    text = " ".join(f"Maria Okafor sold {count} boats in Lisbon." for count in range(200))
    with serving(small(TWINET)) as site:
        page.goto(site.address)
        page.fill("#text", text)
        settle(page)
    assert page.evaluate("messages.some(m => m.kind == 'tagging' && 0 < m.done && m.total == 200)")
    middle = text.index("sold 90")
    page.evaluate(f"messages.length = 0, text.setSelectionRange({middle}, {middle})")
    page.evaluate(
        "[...'of Siemens AG '].forEach(c => document.execCommand('insertText', false, c))"
    )
    assert_as_in_python(page, small(TWINET))
    progress, change = page.evaluate("messages")
    assert (progress["total"], change["first"], change["removed"]) == (1, 90, 1)
    expect(page.locator("#key")).to_contain_text("GPE 200 Countries")


@pytest.mark.parametrize("width", [375, 1280])
def test_the_edited_place_is_in_view(page, small, width):
    page.set_viewport_size({"width": width, "height": 660})
    with serving(small(TWINET)) as site:
        page.goto(site.address)
        page.fill("#text", "Rain fell on Lima all week. " * 400)
        settle(page)
    for place, name in (28 * 400, "Ken Adler"), (0, "Ana Ruiz"), (28 * 200 + 15, "Maria Okafor"):
        page.evaluate(f"text.setSelectionRange({place}, {place})")
        page.keyboard.insert_text(f"{name} left. ")
        settle(page)
        expect(page.locator("mark", has_text=name)).to_be_in_viewport(timeout=2000)
        expect(page.locator("#text")).to_be_in_viewport(timeout=2000)


def test_the_page_says_that_it_reads_english_and_lays_it_out_so(page, small):
    with serving(small(TWINET)) as site:
        page.goto(site.address)
        page.fill("#text", "Анна Петрова работает в IBM.")
        expect(page.locator("#foreign")).to_be_visible()
    assert "reads English" in page.inner_text("#foreign")
    page.fill("#text", "שלום, said Ana Lima.\fShe left.")
    page.wait_for_function("() => result.textContent.endsWith('Lima.\\nShe left.')")
    assert page.locator("#foreign").is_hidden()
    assert page.evaluate("getComputedStyle(result).direction") == "ltr"


def assert_scores_are_reachable(page):
    def shown(mark):
        return mark.evaluate("mark => getComputedStyle(mark, '::after').content")

    first, second = page.locator("mark").all()[:2]
    assert "Tap or click a mark" in page.inner_text("body") and shown(first) == '"PERSON"'
    first.tap()
    assert re.fullmatch(r'"PERSON [01]\.\d\d"', shown(first))
    page.keyboard.press("Tab")
    assert re.fullmatch(r'"GPE [01]\.\d\d"', shown(second))


def test_a_score_is_reachable_by_touch_and_keyboard(browser, small, zoo):
    with browser.new_page(has_touch=True) as page, serving(small(TWINET)) as site:
        page.goto(site.address)
        settle(page)
        assert_scores_are_reachable(page)
        page.set_content(zoo(TWINET)("Maria Okafor left Lisbon.").to_html())
        assert_scores_are_reachable(page)


def test_a_download_is_announced_and_may_stall(page, small):
    page.clock.install()
    with serving(small(TWINET), {GRAPH: "stalled"}) as site:
        page.goto(site.address)
        model, runtime = (
            p.stat().st_size for p in (small(TWINET) / GRAPH, next(WEB.glob(f"*/*/*/{WASM}")))
        )
        received, total = (
            f"{size / 1e6:.1f} MB" for size in (model / 2 + runtime, model + runtime)
        )
        expect(page.locator("#downloads")).to_contain_text(f"downloads {total}")
        expect(page.locator("#status")).to_have_text(f"Downloading: {received} of {total}")
        expect(page.locator("#progress")).to_be_visible()
        while (
            "stalled" not in page.inner_text("#status") and page.evaluate("performance.now()") < 1e7
        ):
            page.clock.fast_forward(30_000)  # again, if some last bytes came in
        assert "stalled" in page.inner_text("#status")
        site.resume.set()
        expect(page.locator("#status")).to_have_text("Entities: 3")
    assert site.sent - runtime < 20e6 - 11.3e6  # the size of the runtime that package.json pins


@pytest.mark.parametrize(
    ("name", "fault", "message"),
    [
        ("rules.json", 404, "model/rules.json is missing.* export"),
        ("rules.json", "truncated", "rules.json is damaged"),
        ("rules.json", json.dumps({"tags": []}).encode(), "the model's language"),
        ("rules.json", json.dumps({"token": "."}).encode(), "an older tfner"),
        (GRAPH, 503, "refused.*503"),
        (GRAPH, "unanswered", "did not answer"),
        (GRAPH, "cut", "tokens-to-tags.onnx was cut short"),
        (GRAPH, "truncated", "tokens-to-tags.onnx did not start"),
        (WASM, 404, "is missing.*npm install"),
        (WASM, "cut", "wasm was cut short"),
        (WASM, "truncated", "Runtime is damaged"),
        ("ort.wasm.bundle.min.mjs", "cut", "script ort.wasm.bundle.min.mjs did not load"),
        ("ort-wasm-simd-threaded.mjs", 404, "script ort-wasm-simd-threaded.mjs did not load"),
        ("tokenizer.js", "cut", "tagger's scripts did not load"),
        ("page.js", 404, "page's scripts did not load"),
    ],
)
def test_each_failure_has_its_own_message(page, small, name, fault, message):
    with serving(small(TWINET), {name: fault}) as site:
        page.goto(site.address)
        expect(page.locator("#failure")).to_be_visible()
        expect(page.locator("#failure")).to_contain_text(re.compile(message), timeout=1)
        assert page.locator("#status").is_hidden()


def test_the_page_opened_as_a_file_says_how_to_serve_it(page):
    page.goto((WEB / "index.html").as_uri())
    assert "http.server" in page.inner_text("body")


def test_a_report_can_be_copied_searched_and_printed(page, zoo):
    text = "Ana Lima left Berlin on Friday."
    report = zoo(TWINET)(text).to_html()
    page.set_content(report)
    assert page.evaluate("find('left Berlin on Friday.')")
    copy = "box => (getSelection().selectAllChildren(box), getSelection().toString())"
    assert page.eval_on_selector(".tfner-text", copy).strip() == text
    assert page.eval_on_selector("mark", "m => getComputedStyle(m).printColorAdjust") == "exact"
    assert page.locator("header").bounding_box()["y"] < page.locator("main").bounding_box()["y"]
    assert "incomplete" not in page.inner_text("body")
    page.set_content(report[: report.index("</main>")])
    assert "incomplete" in page.inner_text("body")
