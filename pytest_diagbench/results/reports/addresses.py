"""The addresses of the dashboard's views, to which its own pages and Markdown reports link."""

from urllib.parse import urlencode

from pytest_diagbench.results.store.record import EpisodeRecord

PAGE = "index.html"


def link(view: str, **parameters: str) -> str:
    """Return the address of a view, as the dashboard's `address.js` reads it."""
    return f"#{view}?{urlencode(parameters, errors='backslashreplace')}"


def episode_key(episode: EpisodeRecord, run_name: str) -> str:
    """Return what names an episode in a link: its folder, after its run's name where several are shown."""
    return "/".join(filter(None, [run_name, episode.folder or episode.id]))
