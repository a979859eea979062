"""Running one part of the selected items."""

from collections.abc import Sequence
from typing import Any

import pytest

from pytest_diagbench.cache.store import content_hash
from pytest_diagbench.errors import UsageError
from pytest_diagbench.plugin import options, pytest_compat
from pytest_diagbench.plugin.collect.collection import CaseFile
from pytest_diagbench.results.store.record import Shard

_FROM_WORKER = "diagbench_selection"


class Sharding:
    """The plugin behind `--diag-shard`."""

    def __init__(self, config: pytest.Config) -> None:
        self.shard = _parse(options.value(config, "shard"))
        """Its `selection` is known once items have been collected, here or by a worker."""
        if self.shard and (config.getoption("lf", False) or config.getoption("stepwise", False)):
            raise UsageError(
                "--diag-shard would split what --lf or --sw has left, and miss failures; drop one of them"
            )

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, config: pytest.Config, items: list[pytest.Item]) -> None:
        """Deselect the items of the other shards."""
        if self.shard is None or not items:
            return
        ordered = sorted(items, key=_place)
        selection = content_hash([_place(item) for item in ordered])
        self.shard = self.shard.model_copy(update={"selection": selection})
        pytest_compat.worker_output(config)[_FROM_WORKER] = selection
        ours = set(_part(ordered, self.shard))
        config.hook.pytest_deselected(items=[item for item in items if item not in ours])
        items[:] = [item for item in items if item in ours]

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        """Learn from a worker which selection was split."""
        if self.shard and (selection := pytest_compat.worker_output(node).get(_FROM_WORKER)):
            self.shard = self.shard.model_copy(update={"selection": selection})


def _parse(text: str | None) -> Shard | None:
    if text is None:
        return None
    index, _, count = text.partition("/")
    if not (index.isdecimal() and count.isdecimal() and 1 <= int(index) <= int(count)):
        raise UsageError(f"--diag-shard must be i/n with i from 1 to n, such as 2/4, not {text}")
    return Shard(index=int(index), count=int(count))


def _place(item: pytest.Item) -> tuple[str, str]:
    """A case's items stay together, to share its template. The hash spreads engines and tasks over shards."""
    if file := item.getparent(CaseFile):
        return content_hash(file.folder.name), item.name
    return content_hash(item.nodeid), item.name


def _part(ordered: Sequence[pytest.Item], shard: Shard) -> Sequence[pytest.Item]:
    start, end = (len(ordered) * index // shard.count for index in (shard.index - 1, shard.index))
    return ordered[start:end]
