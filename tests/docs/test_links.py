"""Whatever the manual points to exists, and so does whatever points to the manual."""

import re
from collections import Counter
from pathlib import PurePosixPath
from pkgutil import resolve_name
from urllib.parse import urlsplit

from tests.support.manual import DOCS, ROOT, tokens_of

MANUAL = sorted(DOCS.rglob("*.md"))
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *MANUAL]
# Not `reports`, which holds the developer's own runs.
FOLDERS = (
    ".ci",
    ".github",
    "benchmarks",
    "datasets",
    "docker",
    "docs",
    "incidents",
    "oncall",
    "samples",
    "scripts",
    "tests",
)
PACKAGE = ROOT / "pytest_diagbench"
# What an earlier release wrote cites the manual of its day.
FROZEN = ROOT / "tests/promises/13e11f6"


def checkout():
    """Every file of the project."""
    folders = [PACKAGE, *(ROOT / name for name in FOLDERS)]
    paths = [
        *ROOT.glob("[!.]*"),
        ROOT / "reports/README.md",
        *(p for folder in folders for p in folder.rglob("*")),
    ]
    return [path for path in paths if path.is_file() and "__pycache__" not in path.parts]


def anchors_of(page):
    """The ids that GitHub gives the page's headings."""
    tokens = tokens_of(page)
    titles = [tokens[at + 1].children for at, token in enumerate(tokens) if token.type == "heading_open"]
    texts = ["".join(span.content for span in title).lower() for title in titles]
    slugs = Counter(re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in texts)
    return {f"{slug}-{n}" if n else slug for slug, count in slugs.items() for n in range(count)}


def links_of(page):
    addresses = [token.attrs.get("href") or token.attrs.get("src") for token in tokens_of(page)]
    return [address for address in addresses if address and not urlsplit(address).scheme]


def resolves(address, page):
    path, _, anchor = address.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors_of(target))


def code_of(page):
    return [token.content for token in tokens_of(page) if token.type in ("code_inline", "fence")]


def test_every_link_leads_to_a_file_and_a_heading():
    links = [(page, link) for page in [*PAGES, *ROOT.glob("CHANGELOG.md")] for link in links_of(page)]
    assert links
    assert [f"{page.relative_to(ROOT)}: {link}" for page, link in links if not resolves(link, page)] == []


def test_the_index_lists_every_page():
    index = DOCS / "README.md"
    assert set(MANUAL) - {(DOCS / link).resolve() for link in links_of(index)} == {index}


def test_every_page_that_another_file_cites_exists():
    cited = [
        (path, address.decode())
        for path in checkout()
        if not path.is_relative_to(FROZEN)
        for address in re.findall(rb"(?<![\w/])docs/[\w/-]+\.\w+(?:#[\w-]+)?", path.read_bytes())
    ]
    assert cited
    readme = ROOT / "README.md"
    assert [f"{path.relative_to(ROOT)}: {page}" for path, page in cited if not resolves(page, readme)] == []


def test_every_path_of_the_checkout_that_the_manual_cites_exists():
    """A path starts at the root or in the package. On the pages about the code, a module may go by its last parts."""
    rooms = {path.name for path in PACKAGE.iterdir() if path.is_dir()}
    modules = [PurePosixPath(path) for path in checkout() if path.suffix == ".py"]
    cited, missing = 0, []
    for page in PAGES:
        for path in re.findall(r"(?<![\w./$<>-])[\w.][\w./-]*[\w/]", "\n".join(code_of(page))):
            first, slash, _ = path.partition("/")
            if re.search(r"\b[A-Z]{3,}\b", path):  # A placeholder, such as NAME.
                continue
            if path == "pytest_diagbench/diagbench":  # Inspect's name for our task.
                continue
            if slash and first in {PACKAGE.name, *FOLDERS, *rooms}:
                found = (ROOT / path).exists() or any(PACKAGE.glob(f"**/{path}"))
            elif page.parent.name == "internals" and path.endswith(".py"):
                found = any(module.match(path) for module in modules)
            else:
                continue
            cited += 1
            if not found:
                missing.append(f"{page.relative_to(ROOT)}: {path}")
    assert cited
    assert missing == []


def test_every_dotted_name_that_the_manual_cites_can_be_imported():
    code = "\n".join(text for page in PAGES for text in code_of(page))
    names = set(re.findall(r"\bpytest_diagbench(?:\.\w+)+", code))
    assert names
    for name in names:
        resolve_name(name)
