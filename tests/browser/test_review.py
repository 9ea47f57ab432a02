"""The review page in real Chromium. With SCREENSHOTS set to a folder, it saves pictures there."""

import os
import re
from pathlib import Path

from playwright.sync_api import expect

FIXTURES = Path(__file__).parent.parent / "fixtures"
expect.set_options(timeout=60_000)


def upload(page, *names):
    page.set_input_files("#files", [FIXTURES / name for name in names])
    expect(page.locator("#toast")).to_have_text("Done")
    expect(page.locator(".finding")).to_be_visible()


def exported(page):
    with page.expect_download() as download:
        page.click("#export")
    return " ".join(Path(download.value.path()).read_text().split())


def screenshot(page, name):
    if folder := os.environ.get("SCREENSHOTS"):
        expect(page.locator(".source image")).to_have_attribute("href", re.compile("blob"))
        expect(page.locator("#toast")).to_be_empty()
        page.screenshot(path=Path(folder, f"{name}.png"))


def drag(page, origin, target):
    centres = []
    for square in (origin, target):
        box = page.locator(f"[data-square={square}]").bounding_box()
        centres.append((box["x"] + box["width"] / 2, box["y"] + box["height"] / 2))
    page.mouse.move(*centres[0])
    page.mouse.down()
    page.mouse.move(*centres[1])
    page.mouse.up()


def test_a_sheet_is_corrected_by_keyboard_and_the_edit_outlives_a_reload(page):
    upload(page, "sheet.jpg", "sheet-de.jpg", "diagram.png", "long-1.jpg")
    page.get_by_role("link", name="sheet").click()
    page.locator(".moves button").nth(18).click()
    expect(page.locator(".ink .photo")).to_have_count(2)
    screenshot(page, "sheet")
    page.keyboard.press("End")
    page.keyboard.press("ArrowLeft")
    page.keyboard.type("Td7\n")
    expect(page.locator(".moves button").nth(32)).to_have_text("Rd7")
    page.fill("#tag-White", "Morphy")
    page.keyboard.press("Tab")
    expect(page.locator("body")).to_have_attribute("aria-busy", "false")
    page.reload()
    expect(page.locator("#tag-White")).to_have_value("Morphy")
    assert '[White "Morphy"]' in exported(page) and "17. Rd7" in exported(page)
    page.keyboard.press("Control+z")
    page.keyboard.press("Control+z")
    expect(page.locator(".moves button").nth(32)).to_have_text("Rd8#")
    page.emulate_media(color_scheme="dark")
    page.set_viewport_size({"width": 390, "height": 1100})
    screenshot(page, "phone")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_a_diagram_is_corrected_and_the_edit_outlives_a_reload(page):
    upload(page, "diagram.png")
    page.emulate_media(color_scheme="dark")
    screenshot(page, "diagram")
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("N")
    expect(page.locator("#fen")).to_contain_text("/3NP3/")
    drag(page, "b3", "a3")
    expect(page.locator("#fen")).to_contain_text("/Q7/")
    page.uncheck("#castle-k")
    expect(page.locator("#fen")).to_contain_text(" w - ")
    page.click("#turn")
    fen = "3rkb1r/p2nqppp/5n2/1B2p1B1/3NP3/Q7/PPP2PPP/2KR3R b - - 0 1"
    expect(page.locator("#fen")).to_have_text(fen)
    page.reload()
    expect(page.locator("#fen")).to_have_text(fen)
    assert f'[FEN "{fen}"]' in exported(page)


def test_corners_can_be_moved_and_the_board_is_read_again(page):
    upload(page, "diagram.png")
    page.click("#flip")
    expect(page.locator("#fen")).to_contain_text("R3RK2")
    page.get_by_role("button", name="Move corners").click()
    expect(page.locator(".handle[cx]")).to_have_count(4)
    page.get_by_role("button", name="Top left corner").press("ArrowRight")
    page.get_by_role("button", name="Read as a diagram").click()
    expect(page.locator("#fen")).to_contain_text("3rkb1r/p2nqppp")


def test_pasted_text_stays_text_and_a_digit_settles_its_doubt(page):
    text = '[White "<img src=x>"]\n[Black "B"]\n1. d4 d5 2. Nf3 Nf6 3. Nd2 e6'
    page.evaluate(
        """text => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text/plain", text);
            dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
        }""",
        text,
    )
    expect(page.locator("#status")).to_have_text("check")
    expect(page.locator(".heading h2")).to_contain_text("<img src=x>")
    page.keyboard.press("Home")
    page.keyboard.press("Space")
    expect(page.locator(".work h3")).to_contain_text("3. Nbd2")
    page.keyboard.press("2")
    expect(page.locator("#status")).to_have_text("sure")
    page.keyboard.press("End")
    drag(page, "e2", "e3")
    expect(page.locator(".moves")).to_contain_text("e3")
    assert "3. Nfd2 e6 4. e3" in exported(page)
