"""The manual's links lead somewhere, and the README lists every page."""

import re

from conftest import ROOT

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", ROOT / "CHANGELOG.md",
         *sorted((ROOT / "docs").glob("*.md"))]


def prose_of(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)


def links_of(page):
    """The file and the anchor of each link within the project."""
    prose = re.sub(r"`[^`\n]*`", "", prose_of(page))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        yield (page.parent / path).resolve() if path else page, anchor


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    broken = [f"{page.name}: {target.name}#{anchor}"
              for page in PAGES for target, anchor in links_of(page)
              if not target.exists() or anchor and anchor not in anchors_of(target)]
    assert broken == []


def test_the_readme_lists_every_page():
    listed = {target for target, _ in links_of(PAGES[0])}
    assert [page.name for page in PAGES[1:] if page not in listed] == []
