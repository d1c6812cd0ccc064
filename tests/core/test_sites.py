from pathlib import Path

import pytest
from support import answer, refusal, started

from probtui.core.formats.links.site import read_site

NAMES = ["index.html", "about.html", "docs/index.html", "docs/Guide.htm"]


def site(pages):
    for name in NAMES:
        Path("site", name).parent.mkdir(parents=True, exist_ok=True)
        Path("site", name).write_text(pages.get(name, "<p>"))
    web = read_site(Path("site"))
    return [(web.pages[source], web.pages[target]) for source, target in zip(web.sources, web.targets)]


@pytest.mark.parametrize(
    ("base", "link", "target"),
    [
        ("", "../about", "about.html"),
        ("", "/about/?q=1#top", "about.html"),
        ("", "../ABOUT.HTML", "about.html"),
        ("", ".", "docs/index.html"),
        ("", "/docs", "docs/index.html"),
        ("", "index", "docs/index.html"),
        ("", "..", "index.html"),
        ("", "../../about.html", None),
        ("", "../../site/about.html", "about.html"),
        ("", "//example.org/about.html", None),
        ("", "http://[bad", None),
        ("/", "about.html", "about.html"),
        ("../", "about.html", "about.html"),
        ("/project/", "about.html", "about.html"),
        ("/project/", "/project/docs/", "docs/index.html"),
        ("https://example.org", "about.html", "about.html"),
        ("https://example.org/docs/", "index.html", "docs/index.html"),
        ("https://example.org/me/docs/Guide.htm", "../about", "about.html"),
        ("https://example.org/me/", "http://www.example.org/me/about.html", "about.html"),
        ("https://example.org/me/", "https://example.org/me", "index.html"),
        ("https://example.org/me/", "/about.html", None),
        ("https://example.org/", "https://example.com/about.html", None),
    ],
)
def test_where_a_link_leads(base, link, target):
    page = (f'<base href="{base}">' if base else "") + f'<a href="{link}">x</a>'
    assert site({"docs/Guide.htm": page}) == ([("docs/Guide.htm", target)] if target else [])


def test_one_pages_base_gives_the_address_of_all():
    pages = {
        "index.html": '<base href="https://example.org/">',
        "about.html": '<a href="https://example.org/docs/">x</a>',
        "docs/index.html": '<base href="https://example.com/"><a href="about.html">x</a>',
    }
    assert site(pages) == [("about.html", "docs/index.html")]


def test_the_answer_counts_what_was_dropped():
    site({"index.html": "<a href=gone>a</a><a href=mailto:me@example.org>b</a><a href=https://example.org>c</a>"})
    assert "Dropped: 2 links outside the site and 1 link to a missing page." in answer("pagerank site").notes
    assert "does not apply" in refusal(started(), "pagerank site weight=none")
