"""Correcting diagrams, and marking what was missed."""

from re import compile as like

from playwright.sync_api import expect


def test_each_doubt_is_settled_alone_and_an_illegal_board_is_never_sure(me):
    page = me.arrive("diagram.png")
    me.tap("[data-square=e5]")
    me.tap("#keep")
    expect(page.locator("#current")).to_have_text("b3: white queen check")
    expect(page.locator("#status")).to_have_text("check")
    me.press("Enter")
    expect(page.locator("#status")).to_have_text("sure")

    me.tap("[data-square=c1]")
    me.tap(".palette .empty")
    me.push("Mark as checked")
    me.tap("[data-square=e8]")
    me.press("Delete")
    expect(page.locator(".notes")).to_contain_text("Black has no king")
    assert me.stored("diagram.png")["status"] == "check"


def test_a_clicked_button_does_not_fire_again_on_enter_or_space(me):
    page = me.arrive("diagram.png")
    me.push("Black to move")
    me.push("Flip")
    me.press("Enter")
    me.wait()
    assert me.stored("diagram.png")["white_at_bottom"] is False
    me.tap("#undo")
    me.press("Space")
    expect(page.locator("#current")).to_contain_text("d4: black pawn")
    assert me.stored("diagram.png")["white_at_bottom"] is False


def test_corners_are_dragged_and_undone_and_mended_squares_stay(me):
    page = me.arrive("diagram.png")
    me.tap("[data-square=a4]")
    me.tap(".palette [aria-label='black knight']")
    me.wait()
    mended = me.stored("diagram.png")

    me.push("Move corners")
    expect(page.locator(".photo image")).to_be_visible()
    for corner in (2, 3):
        x, y = me.centre(f"[data-corner='{corner}']")
        me.drag((x, y), 0, -120)
        assert abs(me.centre(f"[data-corner='{corner}']")[1] - (y - 120)) < 3
    me.push("Read it")
    expect(page.locator(".board")).to_have_attribute("aria-label", like("black knight on a4"))
    assert me.stored("diagram.png")["corners"] != mended["corners"]
    me.push("Undo the corners")
    me.wait()
    assert me.stored("diagram.png") == mended


def test_a_finger_on_the_board_scrolls_and_a_mouse_drags(me):
    page = me.arrive("diagram.png")
    box = page.locator("[data-square=a2]").bounding_box()
    me.drag((box["x"] + box["width"] / 2, box["y"] + box["height"] / 2), 0, -2 * box["height"])
    me.wait()
    is_moved = "/P3P3/" in me.stored("diagram.png")["fen"]
    assert (is_moved, page.evaluate("scrollY > 0")) == (not me.is_on_phone, me.is_on_phone)


def test_a_page_is_zoomed_and_what_was_missed_is_added_and_removed(me):
    page = me.arrive("diagram.png")
    me.push("Browse or add")
    expect(page.locator(".browser polygon.found")).to_be_visible()
    width = page.locator(".photo image").bounding_box()["width"]
    x, y = me.centre(".photo")
    if me.is_on_phone:
        me.touch([[(x - gap, y), (x + gap, y)] for gap in range(30, 100, 10)])
    else:
        page.mouse.move(x, y)
        page.mouse.wheel(0, -200)
    expect(page.locator(".photo")).to_have_class(like("gripping"))
    zoomed = page.locator(".photo image").bounding_box()
    me.drag((x, y), 40, 0)
    assert zoomed["width"] > 1.4 * width
    assert abs(page.locator(".photo image").bounding_box()["x"] - zoomed["x"] - 40) < 3

    me.push("Add a game by typing")
    page.locator("dialog textarea").fill("1. Sf3 d5")
    me.push("Add the game")
    expect(page.locator(".moves .ply")).to_have_text(["Nf3", "d5", "…"])
    me.push("More for this finding")
    me.push("Remove")
    assert "1. Nf3 d5" not in me.download_all()
    me.push("Undo the removal")
    assert "1. Nf3 d5" in me.download_all()
