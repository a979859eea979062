"""Reading a dashboard without a browser."""

import json
import re
from html.parser import HTMLParser

from pytest_diagbench.results.dashboard import write_dashboard
from tests.support.stored_runs import store_episodes

HOSTILE = (
    '=HYPERLINK("#x") </pre></td></script><script>window.hacked = 1</script>'
    '<img src="missing.png" onerror="window.hacked = 1"> ![a](missing.png) [b](javascript:window.hacked=1) {{ 7 * 7 }}'
)


class Html(HTMLParser):
    """Its `tags`, and its `text` with each run of white space made one."""

    def __init__(self, source):
        super().__init__()
        self.source, self.tags, self._texts = source, [], []
        self.feed(re.sub(r"(?s)<style>.*?</style>|<script>//.*?</script>", "", source))
        self.text = " ".join(" ".join(self._texts).split())

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)

    def handle_data(self, data):
        self._texts.append(data)

    def section(self, name):
        return Html(re.search(rf'(?s)<section[^>]* data-at="{name}">.*?</section>', self.source)[0])


class Site:
    def __init__(self, index):
        self.folder = index.parent
        self.page = Html(index.read_text())

    @classmethod
    def of(cls, folder, episodes, **manifest):
        return cls(write_dashboard([store_episodes(folder, episodes, **manifest)], folder))

    def part(self, name):
        script = (self.folder / "dashboard" / f"diagbench-{name}.js").read_text()
        return json.loads(script.removeprefix(f'receivePart("{name}", ').removesuffix(");\n"))

    def _named(self, attribute):
        return self.part(re.search(rf'{attribute}="(\w+)"', self.page.source)[1])

    @property
    def heat_map(self):
        return Html(self._named("data-heat-part"))

    @property
    def listed(self):
        return self._named("data-episodes-part")

    def episode(self, number=0):
        """Its view, with the parts that it loads."""
        source = self.part(self.listed[number]["part"])
        return Html(re.sub(r'<div data-part="(\w+)">', lambda found: "<div>" + self.part(found[1]), source))
