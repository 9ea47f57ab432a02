"""Someone who uses the review page, with a mouse or with a finger."""

import os
from pathlib import Path

from playwright.sync_api import expect

ROOT = Path(__file__).parent.parent.parent
FIXTURES = ROOT / "tests/fixtures"
BINARY = os.environ.get("SCANMATE", ROOT / "target/release/scanmate")
# A quick typist's pause between keys, and how long a button is held, in milliseconds.
KEY_PAUSE = 60
PRESS = 80


class Person:
    def __init__(self, page, address, is_on_phone):
        self.page, self.address, self.is_on_phone = page, address, is_on_phone

    def in_another_tab(self):
        return Person(self.page.context.new_page(), self.address, self.is_on_phone)

    def ask(self, route):
        return self.page.request.get(f"{self.address}api/{route}").json()

    def id_of(self, source):
        return next(own["id"] for own in self.ask("list")["entries"] if own["source"] == source)

    def arrive(self, source=None):
        """Loads the page, at the finding from the file `source`."""
        self.page.goto(self.address + (f"#{self.id_of(source)}" if source else ""))
        expect(self.page.locator(".finding, .welcome")).to_be_visible()
        return self.page

    def stored(self, source):
        return self.ask(f"entries/{self.id_of(source)}")["finding"]

    def stored_moves(self, source):
        return [ply["san"] for ply in self.stored(source)["moves"]]

    def shown_moves(self):
        self.wait()
        return self.page.locator(".moves > .ply:not(.end)").all_text_contents()

    def wait(self):
        expect(self.page.locator("#app")).to_have_attribute("data-pending", "0")

    def type(self, text):
        self.page.keyboard.type(text, delay=KEY_PAUSE)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key, delay=KEY_PAUSE)

    def tap(self, target):
        locator = self.page.locator(target) if isinstance(target, str) else target
        if self.is_on_phone:
            locator.tap()
        else:
            locator.click(delay=PRESS)

    def push(self, name):
        """Presses the button of this name, in the dialog if one is open."""
        dialog = self.page.locator("dialog")
        scope = dialog if dialog.count() else self.page
        self.tap(scope.get_by_role("button", name=name, exact=True))

    def go_to(self, *path):
        self.tap(f'[data-path="{",".join(map(str, path))}"]')

    def open_list(self):
        if self.is_on_phone:
            self.push("The list of findings")

    def choose(self, text):
        self.open_list()
        self.tap(self.page.locator("#list button", has_text=text).first)

    def centre(self, selector):
        locator = self.page.locator(selector)
        locator.evaluate("element => element.scrollIntoView({block: 'center'})")
        box = locator.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def drag(self, start, across, down):
        points = [(start[0] + across * step / 6, start[1] + down * step / 6) for step in range(7)]
        if self.is_on_phone:
            self.touch([[point] for point in points])
            return
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*points[-1], steps=6)
        self.page.mouse.up()

    def touch(self, moments):
        """Puts fingers down, moves them through the points of each moment, and lifts them."""
        session = self.page.context.new_cdp_session(self.page)
        for index, fingers in enumerate([*moments, []]):
            kind = "touchStart" if index == 0 else "touchMove" if fingers else "touchEnd"
            points = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(fingers)]
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    def move_piece(self, origin, target):
        if self.is_on_phone:
            self.tap(f"[data-square={origin}]")
            self.tap(f"[data-square={target}]")
            return
        (x, y), (to_x, to_y) = (self.centre(f"[data-square={own}]") for own in (origin, target))
        self.drag((x, y), to_x - x, to_y - y)

    def downloaded(self, act):
        with self.page.expect_download() as download:
            act()
        return " ".join(Path(download.value.path()).read_text().split())

    def download_all(self):
        if self.is_on_phone:
            self.push("Menu")
        name = "Download all as PGN" if self.is_on_phone else "Download"
        return self.downloaded(lambda: self.push(name))
