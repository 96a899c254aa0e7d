import re
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from ci import rule_list
from sentinel_core.rules import BUILT_IN

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_list_of_rules_is_current():
    text = rule_list.PAGE.read_text(encoding="utf-8")
    is_current = text == rule_list.page()
    assert is_current, "docs/rule-list.md is stale: run `uv run python -m ci.rule_list`"
    assert re.findall(r"(?m)^- `(\S+)`", text) == list(BUILT_IN)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    assert broken_links(page) == []


def test_a_missing_page_or_heading_is_noticed(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# Run `x`, now\n\n[a](#run-x-now) [b](#run) [c](gone.md) [d](page.md#comment)\n\n"
        "```\n# comment\n[e](code.md)\n```\n"
    )
    assert broken_links(page) == ["#run", "gone.md", "page.md#comment"]


def test_the_readme_names_every_page():
    named = {ROOT / link.partition("#")[0] for link in links(PAGES[0])}
    assert [page.name for page in PAGES[1:] if page not in named] == []


def broken_links(page):
    broken = []
    for link in links(page):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    return broken


def links(page):
    spans = [span for token in tokens(page) for span in token.children or ()]
    addresses = [span.attrs["href"] for span in spans if span.type == "link_open"]
    return [address for address in addresses if "://" not in address]


def anchors(page):
    """As GitHub makes them from the headings."""
    found = tokens(page)
    titles = [found[index + 1].content for index, token in enumerate(found) if token.type == "heading_open"]
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))
