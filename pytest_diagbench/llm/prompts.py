"""Prompts are Jinja templates, in a folder `prompts` of the package that uses them."""

import re
from functools import cache

import jinja2


def render(package: str, name: str, /, **values: object) -> str:
    """Fill in the template `name` of `package`. A value that it uses and is not given is an error."""
    return _templates(package).get_template(name).render(values)


def fence_for(*texts: str) -> str:
    """Return a Markdown code fence that none of `texts` can close."""
    runs = (run for text in texts for run in re.findall("`{3,}", text))
    return max(runs, key=len, default="``") + "`"


@cache
def _templates(package: str) -> jinja2.Environment:
    loader = jinja2.PackageLoader(package, "prompts")
    return jinja2.Environment(loader=loader, undefined=jinja2.StrictUndefined, trim_blocks=True)
