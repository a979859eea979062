"""The templates, in which everything is escaped, and the page's styles and scripts."""

import base64
import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from pytest_diagbench.grading.tuning.record import MOST_GAIN
from pytest_diagbench.results.dashboard import formatting
from pytest_diagbench.results.dashboard.leaderboard import episode_cost
from pytest_diagbench.results.reports.addresses import link
from pytest_diagbench.results.reports.records import margin, record_command
from pytest_diagbench.results.reports.trust import CONTROLS
from pytest_diagbench.workload.symptoms import RECOVERED_RATIO

_FILTERS: Sequence[Callable[..., object]] = (
    *(margin, episode_cost, formatting.clipped, formatting.formatted),
    *(formatting.counted, formatting.dollars, formatting.duration, formatting.moment, formatting.number),
    *(formatting.result, formatting.score, formatting.share, formatting.wait, formatting.words),
)
_STYLES = ("theme", "page", "tables", "charts", "episode", "on_call", "trust")
_SCRIPTS = (
    *("theme", "parts", "address", "visits"),
    *("overview", "cases", "episodes", "episode", "compare", "trust"),
    *("keys", "main"),
)


def render(template: str, **values: object) -> str:
    """Fill in a template, and return its HTML."""
    return formatting.visible(_environment().get_template(template).render(values))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {function.__name__: function for function in _FILTERS}
    environment.globals |= {
        "link": link,
        "record_command": record_command,
        "most_gain": MOST_GAIN,
        "controls": CONTROLS,
        "recovered_ratio": RECOVERED_RATIO,
    }
    return environment


@dataclass(frozen=True)
class Assets:
    """The styles and scripts that are inlined in the page."""

    styles: Sequence[Markup]
    scripts: Sequence[Markup]

    @property
    def policy(self) -> str:
        """The Content Security Policy, which lets nothing else run.

        With `strict-dynamic` our scripts may load parts, also from a file, and markup may load nothing.
        """
        directives = [
            "default-src 'none'",
            f"script-src {_hashes(self.scripts)} 'strict-dynamic'",
            f"style-src {_hashes(self.styles)}",
            "img-src data:",
            "base-uri 'none'",
            "form-action 'none'",
        ]
        return "; ".join(directives)


def load_assets() -> Assets:
    """Read the styles and scripts from the package."""
    return Assets([_read(f"{name}.css") for name in _STYLES], [_read(f"{name}.js") for name in _SCRIPTS])


def _read(name: str) -> Markup:
    return Markup((files(__package__) / "static" / name).read_text(encoding="utf-8"))


def _hashes(texts: Sequence[str]) -> str:
    digests = (hashlib.sha256(text.encode()).digest() for text in texts)
    return " ".join(f"'sha256-{base64.b64encode(digest).decode()}'" for digest in digests)
