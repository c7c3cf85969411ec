"""Chromium and Firefox behind one small interface. Playwright can't drive a stock Firefox, so WebDriver BiDi does."""

import base64
import io
import json
import re
import shutil
import subprocess
import time
from contextlib import contextmanager
from importlib.resources import files
from itertools import count

import pytest
from playwright.sync_api import sync_playwright
from pypdf import PdfReader
from websockets.sync.client import connect

PATIENCE_SECONDS = 20
_KEYS = {"Tab": "\ue004", "Enter": "\ue007", "Escape": "\ue00c", "ArrowDown": "\ue015"}
# A script, unlike a reader, could click what is covered or hidden.
_CENTRE = """(selector) => {
  const target = document.querySelector(selector);
  target.scrollIntoView({ block: "nearest" });
  const { x, y, width, height } = target.getClientRects()[0];
  const point = [Math.round(x + width / 2), Math.round(y + height / 2)];
  if (!target.contains(document.elementFromPoint(...point))) throw Error(`${selector} is covered`);
  return point;
}"""


class Tab:
    """What a reader does. `faults` gathers script errors, console messages and, in Chromium, requests for files."""

    def run(self, function, *arguments):
        return json.loads(
            self.evaluate(f"(async () => JSON.stringify(await ({function})(...{json.dumps(arguments)}) ?? null))()")
        )

    def texts(self, selector):
        """Of the elements that can be seen."""
        shown = "(s) => [...document.querySelectorAll(s)].filter((e) => e.checkVisibility()).map((e) => e.innerText)"
        return [" ".join(text.split()) for text in self.run(shown, selector)]

    def click(self, selector):
        self.click_at(*self.run(_CENTRE, selector))

    def focus(self, selector):
        self.run("(selector) => document.querySelector(selector).focus()", selector)

    def wait(self, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not self.run(f"() => Boolean({condition})"):
            assert time.monotonic() < deadline, condition
            time.sleep(0.02)

    def back(self):
        self.run("() => new Promise((done) => { addEventListener('popstate', () => done()); history.back(); })")

    def printed(self):
        """The text on paper, without its white space, which a PDF file doesn't keep."""
        return "".join("".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(self.pdf())).pages)

    def accessibility_faults(self):
        self.evaluate((files("axe_playwright_python") / "axe.min.js").read_text(encoding="utf-8") + ";0")
        found = self.run("async () => (await axe.run({ resultTypes: ['violations'] })).violations")
        return [(fault["id"], node["html"]) for fault in found for node in fault["nodes"]]


class ChromiumTab(Tab):
    def __init__(self, page):
        self.page, self.faults = page, []
        self.evaluate, self.click_at, self.pdf = page.evaluate, page.mouse.click, page.pdf
        page.on("pageerror", lambda error: self.faults.append(error))
        page.on("console", lambda message: self.faults.append(message.text))
        page.on("request", lambda request: request.is_navigation_request() or self.faults.append(request.url))

    def open(self, address, size):
        self.page.set_viewport_size(size)
        self.page.goto(address)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)


class FirefoxTab(Tab):
    def __init__(self, socket):
        self.socket, self.ids, self.faults, self.place = socket, count(), [], {}
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.place = {"context": self.send("browsingContext.create", type="tab")["context"]}

    def send(self, method, **parameters):
        self.socket.send(json.dumps({"id": next(self.ids), "method": method, "params": self.place | parameters}))
        while (reply := json.loads(self.socket.recv(3 * PATIENCE_SECONDS)))["type"] == "event":
            self.faults.append(reply["params"]["text"])
        assert reply["type"] == "success", reply
        return reply["result"]

    def open(self, address, size):
        self.send("browsingContext.setViewport", viewport=size)
        self.send("browsingContext.navigate", url=address, wait="complete")

    def evaluate(self, expression):
        reply = self.send("script.evaluate", expression=expression, target=self.place, awaitPromise=True)
        assert reply["type"] == "success", reply["exceptionDetails"]["text"]
        return reply["result"].get("value")

    def click_at(self, x, y):
        steps = [
            {"type": "pointerMove", "x": x, "y": y},
            *({"type": f"pointer{way}", "button": 0} for way in ("Down", "Up")),
        ]
        self.send("input.performActions", actions=[{"type": "pointer", "id": "mouse", "actions": steps}])

    def press(self, *keys):
        steps = [{"type": f"key{way}", "value": _KEYS.get(key, key)} for key in keys for way in ("Down", "Up")]
        self.send("input.performActions", actions=[{"type": "key", "id": "keyboard", "actions": steps}])

    def pdf(self):
        return base64.b64decode(self.send("browsingContext.print")["data"])


@contextmanager
def chromium(folder):
    program = _program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield ChromiumTab(playwright.chromium.launch(executable_path=program, downloads_path=folder).new_page())


@contextmanager
def firefox(folder):
    command = [_program("firefox-esr", "firefox"), "--headless", "--no-remote", "--profile", str(folder)]
    log = folder / "log"
    with (
        log.open("w") as file,
        subprocess.Popen([*command, "--remote-debugging-port=0"], stdout=file, stderr=file) as process,
    ):
        try:
            deadline = time.monotonic() + 3 * PATIENCE_SECONDS
            while not (address := re.search(r"listening on (ws://\S+)\n", log.read_text())):
                assert process.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.1)
            with connect(f"{address[1]}/session", max_size=None, proxy=None) as socket:
                yield FirefoxTab(socket)
        finally:
            process.terminate()


def _program(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"{names[0]} is not on PATH")
