"""Importing, the list, a whole round, and the layout."""

import shutil
import subprocess
from re import compile as like

import pytest
from person import BINARY, FIXTURES
from PIL import Image
from playwright.sync_api import expect

# Holds back the answer to an edit until the page has polled the store and dealt with the result.
ANSWER_AFTER_A_POLL = """() => {
    const earlierFetch = fetch;
    let onPoll = () => {};
    const nextPoll = () => new Promise((resolve) => (onPoll = resolve));
    window.fetch = async (url, options) => {
        if (url.endsWith("status")) onPoll();
        const response = await earlierFetch(url, options);
        if (url.endsWith("actions")) await nextPoll().then(nextPoll);
        return response;
    };
}"""


@pytest.fixture(scope="session")
def thick_book(tmp_path_factory):
    """It takes far longer to read than a test does to cancel it."""
    path = tmp_path_factory.mktemp("thick") / "thick.tif"
    board = Image.open(FIXTURES / "diagram.png").convert("1", dither=Image.Dither.NONE)
    board.save(path, save_all=True, append_images=[board] * 399, compression="group4")
    return path


@pytest.fixture(scope="session")
def large_store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("large")
    games = (f'[White "W{number}"]\n[Black "B"]\n\n1. e4 e5 1-0\n\n' for number in range(10_000))
    (folder / "many.pgn").write_text("".join(games))
    subprocess.run([BINARY, "many.pgn", "--store", "s.db", "-o", "out.pgn"], cwd=folder, check=True)
    return folder / "s.db"


def test_a_dropped_folder_is_read_and_its_errors_outlive_a_reload(visit, tmp_path):
    me = visit()
    page = me.arrive()
    (tmp_path / "photos/inner").mkdir(parents=True)
    shutil.copy(FIXTURES / "diagram.png", tmp_path / "photos/inner")
    (tmp_path / "photos/torn.jpg").write_bytes(b"\xff\xd8\xff\xe0 torn")
    session = page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(tmp_path / "photos")], "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": kind, "x": 200, "y": 200, "data": data})
    expect(page.locator(".finding h2")).to_have_text("diagram.png")
    page.reload()
    me.tap("#problems")
    expect(page.locator("dialog dt")).to_contain_text("photos/torn.jpg")
    me.push("Clear this list")
    expect(page.locator("#problems")).to_have_count(0)

    page.evaluate(
        """text => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text/plain", text);
            dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
        }""",
        '[White "<img src=x>"]\n[Black "B"]\n1. d4 d5',
    )
    expect(page.locator(".finding h2")).to_have_text("<img src=x> – B")


def test_an_import_counts_its_pages_holds_up_no_edit_and_can_be_cancelled(me, thick_book):
    page = me.arrive("knights.txt")
    page.set_input_files("#files", thick_book)
    expect(page.locator("#progress")).to_contain_text(like(r"thick.tif, page \d+ of 400"))
    me.press("2", "End")
    me.type("e3\n")
    assert me.shown_moves()[4:] == ["Nfd2", "e6", "e3"]
    me.push("Cancel")
    expect(page.locator("#toast")).to_contain_text("Cancelled")
    expect(page.locator(".finding h2")).to_have_text("knights.txt")
    assert len(me.ask("list")["entries"]) < 400

    # Pages that were never read can be looked at too.
    me.open_list()
    me.push("Files")
    me.tap(page.locator("#list button", has_text="thick.tif"))
    expect(page.locator("#page-number")).to_have_attribute("placeholder", "1 of 400")
    me.tap("#page-number")
    me.type("400\n")
    expect(page.locator(".found-here")).to_have_text("Nothing was found on this page.")
    me.push("Add a board")
    me.push("Read it")
    expect(page.locator(".finding h2")).to_have_text("thick.tif, page 400")


def test_a_list_of_ten_thousand_is_searched_followed_and_not_fetched_again(visit, large_store):
    me = visit(large_store)
    page = me.arrive()
    lists = []
    page.on("request", lambda request: request.url.endswith("/list") and lists.append(request))
    page.evaluate(ANSWER_AFTER_A_POLL)
    me.open_list()
    me.tap("#search")
    me.type("w7654\n")
    expect(page.locator(".finding h2")).to_have_text("W7654 – B")
    me.type("d4\n")
    me.wait()
    page.locator("#search").evaluate(
        "field => { field.value = ''; field.dispatchEvent(new Event('input')); }"
    )
    me.press("PageDown")
    me.open_list()
    expect(page.locator("#list [aria-current=true]")).to_contain_text("W7655")
    expect(page.locator("#list [aria-current=true]")).to_be_in_viewport()
    assert page.locator("#list button").count() < 40 and lists == []


def test_a_round_is_paired_and_published_clean(me, tmp_path):
    page = me.arrive("knights.txt")
    pairings = tmp_path / "pairings.csv"
    # The scoresheets in the store are of round 3, so none of them is paired.
    pairings.write_text("Round,Board,White,Black\n7,4,Tal,Keres\n7,5,Euwe,Fine\n7,6,Flohr,Colle\n")
    page.set_input_files("#pairings", pairings)
    me.push("Pairing…")
    me.tap(page.locator("dialog .choices button", has_text="Euwe"))
    expect(page.locator("#tag-Black")).to_have_value("Fine")
    expect(page.locator("#names option")).to_have_count(6)

    me.push("Menu")
    me.push("Round and pairings…")
    expect(page.locator("#round-summary")).to_contain_text("1 of 3 boards are in")
    expect(page.locator("dialog .row-of-list", has_text="missing")).to_contain_text(
        ["Tal", "Flohr"]
    )
    clean = me.downloaded(lambda: me.push("Download clean PGN"))
    assert clean.index("Euwe") < clean.index("Morphy") and "3. Nbd2 e6 *" in clean
    assert "check" not in clean and "may be" not in clean
    expect(page.locator("#toast")).to_contain_text("are still unchecked")


def test_the_ink_the_readings_and_the_board_share_one_screen(me):
    page = me.arrive("sheet.jpg")
    for source in ("sheet.jpg", "diagram.png"):
        me.arrive(source)
        expect(page.locator(".finding h2")).to_have_text(source)
        for part in (".work .ink", ".readings", ".board", "#next"):
            expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        controls = page.locator("button:visible, input:visible").evaluate_all(
            """all => all.map((own) => [
                own.ariaLabel || own.labels[0]?.textContent || own.textContent,
                Math.min(own.offsetWidth, own.offsetHeight)])"""
        )
        assert all(name for name, _ in controls)
        assert [own for own in controls if me.is_on_phone and own[1] < 44] == []

    # The close-up goes on to the cells after the last move, and to a field of the header.
    me.arrive("sheet.jpg")
    me.go_to(10)
    cell = page.locator(".work .ink polygon.lit").get_attribute("points")
    me.push("End here")
    expect(page.get_by_label("The next cell").locator("polygon")).to_have_attribute("points", cell)
    me.tap("#tag-Round")
    expect(page.get_by_label("Round as it is written")).to_be_visible()

    me.push("Menu")
    me.push("Dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(23, 26, 25)")


def test_a_dialog_closes_on_its_backdrop_but_not_when_text_is_selected(me):
    page = me.arrive("notes.txt")
    me.push("Add")
    me.tap("dialog textarea")
    me.type("1. e4")
    x, y = me.centre("dialog textarea")
    me.drag((x, y), 2 - x, 0)
    expect(page.locator("dialog textarea")).to_have_value("1. e4")
    (page.touchscreen.tap if me.is_on_phone else page.mouse.click)(4, 4)
    expect(page.locator("dialog")).to_have_count(0)


def test_a_removed_finding_is_restored_from_the_list(me):
    page = me.arrive("notes.txt")
    me.push("More for this finding")
    me.push("Remove")
    me.open_list()
    me.push("Removed (1)")
    me.tap("#list button")
    me.push("Restore")
    me.open_list()
    expect(page.locator("#list [aria-current=true]")).to_contain_text("notes.txt")
