"""The browser app, as `web/build` writes it, on a host of static files."""

import base64
import io
import json
import re
import shutil
import subprocess
import zipfile
from collections.abc import Iterator
from pathlib import Path

import pytest
from conftest import DEVICES, launch
from person import BINARY, FIXTURES, ROOT, Person
from PIL import Image
from playwright.sync_api import Browser, Page, expect
from static_host import StaticHost

DIAGRAM = "3rkb1r/p2nqppp/5n2/1B2p1B1/4P3/1Q6/PPP2PPP/2KR3R w k - 0 1"
MOST_BYTES_FOR_A_DIAGRAM = 6_000_000
SAVING_DATA = "Object.defineProperty(navigator.connection, 'saveData', {value: true})"
# Gives the page a file, as a drop or a paste does.
GIVE = """([kind, name, base64]) => {
    const data = new DataTransfer();
    data.items.add(new File([Uint8Array.from(atob(base64), (own) => own.charCodeAt(0))], name));
    const event = kind === "drop"
        ? new DragEvent(kind, {dataTransfer: data})
        : new ClipboardEvent(kind, {clipboardData: data});
    dispatchEvent(event);
}"""


@pytest.fixture(scope="session")
def app(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("site") / "chess"
    subprocess.run([ROOT / "web/build", folder], check=True)
    return folder


@pytest.fixture
def host(app: Path, tmp_path: Path) -> Iterator[StaticHost]:
    host = StaticHost(shutil.copytree(app, tmp_path / "chess"))
    yield host
    host.stop()


@pytest.fixture
def me(request: pytest.FixtureRequest, browser: Browser, host: StaticHost) -> Iterator[Person]:
    """A first visitor. A script error, or a request to another origin, fails the test."""
    device = getattr(request, "param", "desktop")
    faults: list[object] = []
    with browser.new_context(**DEVICES[device]) as context:
        context.on("weberror", lambda error: faults.append(error.error))
        own = (host.address, "blob:")
        context.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
        yield Person(context.new_page(), host.address, is_on_phone=device == "phone")
    assert faults == []


def finish_import(page: Page, count: int) -> None:
    expect(page.locator("#toast")).to_have_text(
        re.compile(f"^{count} new finding"), timeout=120_000
    )


def type_in(me: Person, text: str) -> None:
    me.page.set_input_files("#files", {"name": "a.txt", "mimeType": "", "buffer": text.encode()})
    finish_import(me.page, 1)


@pytest.mark.parametrize("me", DEVICES, indirect=True)
def test_it_reads_offline_and_keeps_a_correction(me: Person, host: StaticHost) -> None:
    page = me.arrive()
    expect(page.locator("[data-offline=ready]")).to_be_visible()
    host.stop()
    me.arrive()
    names = ["diagram.png", "sheet.jpg", "book.png", "typeset.pdf"]
    page.set_input_files("#files", [FIXTURES / name for name in names])
    finish_import(page, 5)
    printed = subprocess.check_output([BINARY, *names], cwd=FIXTURES, text=True)
    assert me.download_all() == " ".join(printed.split())

    me.choose("sheet.jpg")
    me.go_to(32)
    me.move_piece("d1", "d7")
    assert me.shown_moves()[-1] == "Rd7"
    page.reload()
    expect(page.locator(".moves")).to_be_visible()
    assert me.shown_moves()[-1] == "Rd7"
    expect(page.locator(".viewer image")).to_be_visible()
    me.tap("#undo")
    assert me.shown_moves()[-1] == "Rd8#"


def test_a_first_diagram_downloads_only_what_it_needs(
    me: Person, host: StaticHost, app: Path
) -> None:
    me.page.add_init_script(SAVING_DATA)
    page = me.arrive()
    assert not any(".onnx" in path for path in host.sent)
    me.push("A diagram")
    expect(page.locator("svg.board")).to_have_attribute("data-fen", DIAGRAM)
    assert not any("/ink-" in path for path in host.sent)
    assert sum((app / path).stat().st_size for path in host.sent) < MOST_BYTES_FOR_A_DIAGRAM


def test_a_model_that_cannot_be_had_is_named_and_tried_again(
    me: Person, host: StaticHost, tmp_path: Path
) -> None:
    [model] = (tmp_path / "chess/assets").glob("squares-*")
    hidden = model.rename(tmp_path / "hidden")
    page = me.arrive()
    me.push("A diagram")
    me.tap("#problems")
    expect(page.locator("dialog")).to_contain_text("squares.onnx could not be downloaded")
    me.push("Close")
    hidden.rename(model)
    me.push("A diagram")
    expect(page.locator("svg.board")).to_have_attribute("data-fen", DIAGRAM)


@pytest.mark.parametrize("kind", ["drop", "paste"])
def test_an_archive_is_read_past_its_bad_file(me: Person, kind: str) -> None:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as files:
        files.writestr("<b>cut.png", (FIXTURES / "diagram.png").read_bytes()[:200])
        files.writestr("game.txt", "1. e4 e5 2. Sf3")
    page = me.arrive()
    page.evaluate(GIVE, [kind, "round.zip", base64.b64encode(archive.getvalue()).decode()])
    finish_import(page, 1)
    assert me.shown_moves() == ["e4", "e5", "Nf3"]
    me.tap("#problems")
    expect(page.locator("dialog dt")).to_contain_text("round.zip/<b>cut.png")


def test_a_second_window_takes_the_work_over(me: Person) -> None:
    me.arrive()
    type_in(me, "1. d4 d5")
    other = me.in_another_tab()
    other.page.goto(me.address)
    other.push("Use it here")
    expect(other.page.locator(".moves")).to_contain_text("d5")
    expect(me.page.locator(".notice")).to_contain_text("open in another window")
    me.push("Use it here")
    expect(me.page.locator(".moves")).to_contain_text("d5")


def test_everything_can_be_deleted(me: Person) -> None:
    me.arrive()
    type_in(me, "1. d4 d5")
    for name in ("Menu", "Delete everything…", "Delete everything"):
        me.push(name)
    expect(me.page.locator(".welcome")).to_be_visible()


def test_a_new_version_takes_over_at_a_later_start(me: Person, tmp_path: Path) -> None:
    page = me.arrive()
    expect(page.locator("[data-offline=ready]")).to_be_visible()
    for name, old, new in [
        ("app/extras.js", "Or try a sample", "Or try this"),
        ("service-worker.js", 'VERSION = "', 'VERSION = "next '),
    ]:
        file = tmp_path / "chess" / name
        file.write_text(file.read_text().replace(old, new))
    page.evaluate("""async () => {
        const registration = await (await navigator.serviceWorker.ready).update();
        while (!registration.waiting) await new Promise((wake) => setTimeout(wake, 50));
    }""")
    page.reload()
    expect(page.locator(".welcome")).to_contain_text("Or try this")


def test_it_can_be_installed(me: Person) -> None:
    page = me.arrive()
    answer = page.context.new_cdp_session(page).send("Page.getAppManifest")
    assert answer["errors"] == []
    assert answer["manifest"]["startUrl"] == me.address
    for icon in json.loads(answer["data"])["icons"]:
        content = page.request.get(f"{me.address}app/{icon['src']}").body()
        assert "{}x{}".format(*Image.open(io.BytesIO(content)).size) == icon["sizes"]


def test_the_camera_is_read_live(browser: Browser, host: StaticHost, tmp_path: Path) -> None:
    frame = Image.new("RGB", (1280, 960), "white")
    board = Image.open(FIXTURES / "diagram.png").convert("RGB").resize((640, 640))
    frame.paste(board.rotate(7, Image.Resampling.BICUBIC, True, fillcolor="white"), (300, 100))
    frame.save(tmp_path / "camera.mjpeg", "JPEG", quality=90)
    fake_camera = [
        "--use-fake-ui-for-media-stream",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-video-capture={tmp_path / 'camera.mjpeg'}",
    ]
    with launch(browser.browser_type, *fake_camera) as with_camera:
        me = Person(with_camera.new_page(**DEVICES["phone"]), host.address, is_on_phone=True)
        page = me.arrive()
        me.push("Live camera")
        expect(page.locator(".live [data-fen]")).to_have_attribute("data-fen", DIAGRAM)
        expect(page.locator(".live .piece")).to_have_count(25)
        track = page.evaluate_handle("document.querySelector('video').srcObject.getTracks()[0]")
        me.push("Keep this picture")
        expect(page.locator("svg.board")).to_have_attribute("data-fen", DIAGRAM)
        assert track.evaluate("track => track.readyState") == "ended"
