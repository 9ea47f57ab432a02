"""Correcting games."""

from playwright.sync_api import expect


def test_tags_are_saved_as_typed_and_no_click_is_swallowed(me):
    page = me.arrive("sheet.jpg")
    page.evaluate("slowness = 150")
    me.tap("#tag-White")
    me.type("Morphy")
    me.press("Tab")
    me.type("Isouard")
    exported = me.download_all()
    assert '[White "Morphy"] [Black "Isouard"]' in exported

    me.tap("#tag-Site")
    me.type("Paris")
    me.choose("knights")
    expect(page.locator(".finding h2")).to_have_text("knights.txt")
    assert me.stored("sheet.jpg")["tags"]["Site"] == "Paris"

    me.tap("#tag-Date")
    me.type("31.2.2026\n")
    expect(page.locator("#toast")).to_contain_text("a day of the calendar")
    expect(page.locator("#tag-Date")).to_have_value("31.2.2026")


def test_confirming_a_move_changes_none_in_any_letters(me):
    page = me.arrive("greek.txt")
    me.go_to(2)
    me.press("Enter")
    assert me.shown_moves() == ["e4", "e5", "Be2", "Nf6", "Nc3"]

    # This sheet is in French, where R is the king.
    me.choose("long-1")
    before = me.shown_moves()
    me.go_to(20)
    me.move_piece("h1", "g1")
    me.press("Enter", "Enter")
    assert me.shown_moves() == before == me.stored_moves("long-1.jpg")
    expect(page.locator(".ply.confirmed")).to_have_text(["Rg1", "cxb5", "h4"])


def test_only_an_edit_of_moves_changes_moves_and_undo_restores_them(me):
    page = me.arrive("sheet.jpg")
    first = me.stored("sheet.jpg")
    me.go_to(10)
    me.type("c4\n")
    corrected = me.shown_moves()
    assert corrected[10] == "c4"
    expect(page.locator(".ply.changed:not(.check)")).to_have_count(0)

    me.choose("knights")
    me.press("2")
    me.choose("sheet.jpg")
    me.push("0-1")
    me.push("Mark as checked")
    assert me.shown_moves() == corrected == me.stored_moves("sheet.jpg")

    page.reload()
    expect(page.locator("#status")).to_have_text("sure")
    me.press(*["Control+z"] * 4)
    me.wait()
    assert me.stored("sheet.jpg") == first
    me.push("Redo a move")
    assert me.shown_moves() == corrected


def test_a_join_is_deliberate_and_work_returns_to_its_own_page(me):
    page = me.arrive("sheet.jpg")
    me.press("End", "ArrowLeft")
    me.type("Rd7\n")
    me.tap("#tag-White")
    me.type("Morphy\n")
    me.wait()
    names = ("sheet.jpg", "long-1.jpg")
    apart, count = [me.stored(name) for name in names], len(me.ask("list")["entries"])

    me.push("Join…")
    me.press("ArrowDown")
    me.wait()
    assert len(me.ask("list")["entries"]) == count
    me.tap("dialog .choices button")
    expect(page.locator(".source .segments button")).to_have_count(2)
    me.push("Split off")
    expect(page.locator(".source .segments")).to_have_count(0)
    assert [me.stored(name) for name in names] == apart

    me.push("Undo the split")
    me.push("Undo the join")
    me.wait()
    assert [me.stored(name) for name in names] == apart


def test_a_deleted_move_stays_deleted_and_a_typed_tail_stays(me):
    page = me.arrive("sheet.jpg")
    me.go_to(30)
    me.press("Delete")
    assert me.shown_moves()[30:31] != ["Qb8+"]

    me.choose("long-1")
    me.press("End")
    me.type("Nd5\nQxb2\nBd6\n")
    me.go_to(31)
    me.type("Bb4\n")
    assert me.shown_moves()[31:] == ["Bb4", "Nd5", "Qxb2", "Bd6"]
    expect(page.locator(".finding")).not_to_contain_text("longer fit")


def test_variations_comments_and_signs_outlive_a_correction_and_can_be_edited(me):
    page = me.arrive("notes.txt")
    me.go_to(1)
    me.type("c5\n")
    expect(page.locator(".variation")).to_contain_text("3.d4Open.")
    me.go_to(3, 0, 1)
    me.push("Promote")
    me.wait()
    me.push("Comment and signs")
    me.push("interesting move")
    me.tap("#comment")
    me.press("End")
    me.type(" <b>\n")
    me.push("Variation")
    me.wait()
    me.type("c3\n")
    expect(page.locator(".variation")).to_have_count(2)
    line = "2. Nf3 {Usual.} 2... d6 (2... Nc6 $1 3. Bb5 $14 3... a6) 3. d4 $5 {Open. <b>} (3. c3) *"
    assert f"1. e4 c5 {line}" in me.download_all()
    me.push("Delete variation")
    expect(page.locator(".variation")).to_have_count(1)


def test_keys_typed_during_a_search_keep_their_order(me):
    page = me.arrive("knights.txt")
    page.evaluate("slowness = 250")
    me.press("2", "End")
    me.type("e3\nc5\n")
    me.press("ArrowLeft")
    me.type("c6\n")
    assert me.shown_moves() == ["d4", "d5", "Nf3", "Nf6", "Nfd2", "e6", "e3", "c6"]


def test_a_move_that_is_begun_before_its_game_has_opened_is_typed_on(me):
    page = me.arrive("notes.txt")
    view = f"**/views/{me.id_of('knights.txt')}"
    page.route(view, lambda _: None)
    me.choose("knights")
    me.press("End")
    me.type("e")
    # This lets the held requests through.
    page.unroute(view)
    expect(page.locator(".finding h2")).to_have_text("knights.txt")
    me.type("3\n")
    assert me.shown_moves()[5:] == ["e6", "e3"]


def test_an_edit_from_a_tab_that_is_behind_is_refused(me):
    page = me.arrive("notes.txt")
    me.go_to(4)
    me.type("Bc")
    other = me.in_another_tab()
    other.arrive("notes.txt")
    other.go_to(2)
    other.type("Nc3\n")
    moves = other.shown_moves()
    page.bring_to_front()
    me.type("4\n")
    expect(page.locator("#toast")).to_contain_text("changed elsewhere")
    assert me.shown_moves() == moves
    expect(page.locator("#typed")).to_have_value("Bc4")
    me.press("Enter")
    me.wait()
    assert me.stored_moves("notes.txt")[2:5] == ["Nc3", "Nc6", "Bc4"]


def test_an_illegal_move_is_refused_and_backspace_deletes_no_move(me):
    page = me.arrive("sheet.jpg")
    before = me.stored("sheet.jpg")
    me.press("Home")
    me.type("Bf3\n")
    expect(page.locator("#toast")).to_have_text("1. Bf3 is not a legal move")
    me.press(*["Backspace"] * 5, "Delete", "Escape", "Backspace")
    me.wait()
    assert me.stored("sheet.jpg") == before


def test_loose_moves_get_a_diagram_as_their_start(me):
    page = me.arrive("ending.txt")
    me.push("More for this finding")
    me.push("Join with another finding…")
    me.tap(page.locator("dialog .choices button", has_text="diagram.png"))
    assert me.shown_moves()[::4] == ["Rxd7", "Bxd7+", "Rd8#"]
    expect(page.locator(".notes")).to_contain_text("in the diagram, b3 may be")


def test_the_next_doubt_stops_at_the_end_of_a_game_with_notes(me):
    page = me.arrive("notes.txt")
    me.go_to(2)
    me.type("d4\n")
    expect(page.locator(".notes")).to_contain_text("no longer fit")
    me.tap("#next")
    expect(page.locator(".readings")).to_contain_text("no longer fit")
    me.tap("#next")
    expect(page.locator(".finding h2")).not_to_have_text("notes.txt")


def test_a_correction_tells_only_of_the_moves_that_it_has_changed(me):
    page = me.arrive("sheet.jpg")
    me.go_to(10)
    me.type("c4\n")
    expect(page.locator("#toast")).to_contain_text("That has changed")
    me.press("End", "ArrowLeft")
    me.type("a3\n")
    me.wait()
    assert page.locator("#toast").text_content() == ""


def test_undo_works_on_a_greek_keyboard(me):
    page = me.arrive("greek.txt")
    me.press("End")
    me.type("d5\n")
    assert me.shown_moves()[-1] == "d5"
    page.locator("body").dispatch_event("keydown", {"key": "ζ", "code": "KeyZ", "ctrlKey": True})
    assert me.shown_moves()[-1] == "Nc3"


def test_two_fragments_become_one_game(me, tmp_path):
    page = me.arrive("knights.txt")
    (tmp_path / "rest.txt").write_text("4. Nb3 Nbd7 5. Nc5 Bxc5")
    page.set_input_files("#files", tmp_path / "rest.txt")
    expect(page.locator(".finding h2")).to_have_text("rest.txt")
    me.push("More for this finding")
    me.push("Join with another finding…")
    me.tap(page.locator("dialog .choices button", has_text="knights.txt"))
    assert me.shown_moves()[5:] == ["e6", "Nb3", "Nbd7", "Nc5", "Bxc5"]
