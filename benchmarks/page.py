"""Time a key press until the first frame that shows its effect, and count frames a second.

python -m benchmarks.page [WIDTH HEIGHT]    from the repository's root; needs chromium
"""

import random
import statistics
import sys
import tempfile

from tests.browser import Tab, chromium, served

PRESSES = 50
WATCH = """() => {
  Object.assign(window, { delays: [], frameTimes: [] });
  let [pressed, rest] = [null, null];
  addEventListener("keydown", (event) => (pressed = event.timeStamp));
  window.onFrame = ({ sides }) => {
    const [{ y }, now] = [sides[0].units[0], performance.now()];
    frameTimes.push(now);
    if (pressed && y !== rest) delays.push(now - pressed);
    if (y !== rest) pressed = null;
    rest = y;
  };
}"""

if __name__ == "__main__":
    size, rng = tuple(map(int, sys.argv[1:])) or (1280, 720), random.Random(0)
    with (
        tempfile.TemporaryDirectory() as folder,
        served("play", cwd=folder) as address,
        chromium() as browser,
    ):
        tab = Tab(browser, address, size)
        tab.press("Play")
        tab.until("theatre.to.seconds > 1")
        tab.page.evaluate(WATCH)
        for press in range(PRESSES):
            tab.page.wait_for_timeout(rng.uniform(380, 380 + 4000 / 30))
            tab.page.keyboard.press(("ArrowUp", "ArrowDown")[press % 2])
        tab.page.wait_for_timeout(400)
        delays, frames = tab.page.evaluate("[delays, frameTimes]")
    print(f"{len(delays)} of {PRESSES} presses moved the hero")
    print(f"after {statistics.median(delays):.0f} ms in the median, and {max(delays):.0f} at most")
    print(f"{1000 * (len(frames) - 1) / (frames[-1] - frames[0]):.1f} frames a second")
