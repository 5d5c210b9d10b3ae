"""Shows pages to headless Chromium, all in one launch, and tells what it has drawn."""

import html
import json
import os
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

from conftest import execute

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update"]


class Page:
    """`matrix`, `timeline` and `zoomed` are samples of the canvases' pixels, row by row."""

    def __init__(self, seen):
        self.matrix, self.timeline, self.zoomed = seen["matrix"], seen["timeline"], seen["zoomed"]
        self.root = ElementTree.fromstring(re.sub(r' xmlns="[^"]*"', "", seen["body"]))
        assert self.text("script-error") is None
        assert seen["scripts"] == 2
        assert len(set(seen["heights"])) == 1, "a browser would report a loop of resizing"
        assert seen["phone"]["text"] > 9.5 and seen["phone"]["overflow"] == 0, seen["phone"]
        self.readouts, self.background = seen["readouts"], seen["background"]
        self.headline = text_of(self.root.find(".//h1"))
        self.subject = text_of(self.root.findall("./header/p")[1])

    def find(self, part, path):
        return self.root.findall(f".//*[@id='{part}']//{path}")

    def text(self, part):
        element = self.root.find(f".//*[@id='{part}']")
        return None if element is None else text_of(element)

    def rows(self, part):
        return [[text_of(cell) for cell in row] for row in self.find(part, "tbody/tr")]


def text_of(element):
    return "".join(element.itertext())


def open_pages(folder, dark=False):
    """Gives a Page for each NAME.html of the folder, by its name."""
    files = sorted(folder.glob("*.html"))
    frames = [f'<iframe width="1200" srcdoc="{html.escape(file.read_text("utf-8"))}"></iframe>'
              for file in files]
    viewer = folder / "viewer.htm"
    viewer.write_text(Path(__file__).with_suffix(".html").read_text() + "".join(frames), "utf-8")
    as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
    theme = f"--blink-settings=preferredColorScheme={0 if dark else 1}"
    result = execute(shutil.which("chromium") or "chromium-browser", *FLAGS, *as_root, theme,
                     f"--user-data-dir={folder / 'browser'}", "--dump-dom", viewer.as_uri(),
                     encoding="utf-8", timeout=300)
    seen = re.search(r'<pre id="seen">(.+?)</pre>', result.stdout, re.DOTALL)
    assert seen, result.stderr
    return {file.stem: Page(one) for file, one in zip(files, json.loads(html.unescape(seen[1])))}


def seconds_of(text):
    """Reads "1.25 ms"."""
    number, unit = text.split()
    return float(number) * {"ns": 1e-9, "µs": 1e-6, "ms": 1e-3, "s": 1}[unit]
