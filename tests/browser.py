"""The page in real Chromium."""

import json
import shutil
import subprocess
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from tests.command import MOBA

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
# Lets a test reach what the page is drawing, as `theatre`, and hear of each frame.
_SPY = """async () => {
  const { Theatre } = await import("./page/theatre.js");
  const draw = Theatre.prototype.draw;
  Theatre.prototype.draw = function (...rest) {
    draw.apply(this, rest);
    window.theatre = this;
    window.onFrame?.(this.moment);
  };
}"""


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])


@contextmanager
def served(*arguments, cwd=None, moba=(MOBA,), **options):
    """Run a command that serves the page, and give its address."""
    command = [*moba, *map(str, arguments), "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=cwd, **options) as server:
        try:
            yield next(line for line in server.stdout if line.startswith("open ")).split()[1]
        finally:
            server.terminate()


class Tab:
    """It keeps the page's complaints, and the last message of each type from the server."""

    def __init__(self, context, address, size=(1280, 720)):
        self.page = page = context.new_page()
        self.complaints, self.last = [], {}
        page.set_viewport_size({"width": size[0], "height": size[1]})
        page.set_default_timeout(120_000)
        page.on("console", lambda message: self.complaints.append(message.text))
        page.on("pageerror", lambda error: self.complaints.append(error.stack))
        page.on("websocket", lambda socket: socket.on("framereceived", self._note))
        page.goto(address)
        page.evaluate(_SPY)

    def reload(self):
        self.page.reload()
        self.page.evaluate(_SPY)

    def _note(self, text):
        message = json.loads(text)
        self.last[message["type"]] = message

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def until(self, condition):
        """Wait for a JavaScript expression. Playwright's own way needs what the page forbids."""
        for _ in range(6000):
            if result := self.page.evaluate(f"window.theatre && ({condition})"):
                return result
            self.page.wait_for_timeout(20)
        raise TimeoutError(condition)

    def on_screen(self, x, y):
        place = self.page.evaluate("(at) => theatre.field.camera.toScreen(at)", {"x": x, "y": y})
        return place["x"], place["y"]
