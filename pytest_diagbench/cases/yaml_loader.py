"""YAML as we read it: scalars as written, no key twice, and bounded in depth and size."""

from typing import Any, ClassVar

import yaml

MOST_DEPTH = 32
MOST_VALUES = 100_000
MOST_CHARACTERS = 4 << 20
_TAGS = tuple(f"tag:yaml.org,2002:{name}" for name in ("str", "null", "merge", "seq", "map"))


class Refused(yaml.MarkedYAMLError):
    """Valid YAML that we don't read."""

    def __init__(self, problem: str, mark: Any) -> None:
        super().__init__(problem=problem, problem_mark=mark)


class Loader(yaml.SafeLoader):
    """PyYAML's safe loader, which keeps scalars as text and refuses what is over a limit."""

    # So that `off` and the SQLSTATE `01000` reach the schema unharmed.
    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {  # type: ignore[misc]
        first: [(tag, pattern) for tag, pattern in resolvers if tag in _TAGS]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }

    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        while self.peek() == "\ufeff":  # PyYAML skips one byte-order mark, and some tools add another.
            self.forward()
        self._depth = self._deepest = self._values = self._characters = 0
        self._extents: dict[yaml.Node, tuple[int, int, int]] = {}

    def compose_node(self, parent: yaml.Node | None, index: yaml.Node | int | None) -> yaml.Node:
        """Compose a node within the limits. An alias counts as all that it stands for."""
        event = self.peek_event()  # type: ignore[no-untyped-call]
        if isinstance(event, yaml.AliasEvent):
            node = super().compose_node(parent, index)
            if node not in self._extents:
                raise Refused(f"*{event.anchor} is inside itself", event.start_mark)
            self._count(event, *self._extents[node])
            return node
        deepest, values, characters = self._deepest, self._values, self._characters
        self._deepest = 0
        self._count(event, 1, 1, len(getattr(event, "value", "")))
        self._depth += 1
        node = super().compose_node(parent, index)
        self._depth -= 1
        assert node
        if node.tag not in _TAGS:
            raise Refused(f"remove the tag {event.tag}", event.start_mark)
        if event.anchor:
            depth = self._deepest - self._depth
            self._extents[node] = depth, self._values - values, self._characters - characters
        self._deepest = max(self._deepest, deepest)
        return node

    def _count(self, event: yaml.Event, depth: int, values: int, characters: int) -> None:
        self._deepest = max(self._deepest, self._depth + depth)
        self._values += values
        self._characters += characters
        for count, most, what in (
            (self._deepest, MOST_DEPTH, "levels of nesting"),
            (self._values, MOST_VALUES, "keys and values"),
            (self._characters, MOST_CHARACTERS, "characters"),
        ):
            if count > most:
                problem = f"there are more than {most:,} {what}, with any aliases written out"
                raise Refused(problem, event.start_mark)

    def fetch_flow_collection_start(self, token: Any) -> None:
        """Scan an opening bracket, unless too many are open."""
        # The scanner reads far ahead of the composer, and each open bracket slows its every step.
        if self.flow_level > MOST_DEPTH:
            problem = f"there are more than {MOST_DEPTH} levels of nesting"
            raise Refused(problem, self.get_mark())
        super().fetch_flow_collection_start(token)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        """Construct a mapping, and refuse a key that is given twice."""
        seen = set()
        for key, _ in node.value if isinstance(node, yaml.MappingNode) else ():
            if isinstance(key, yaml.ScalarNode) and key.value in seen:
                raise yaml.MarkedYAMLError(problem=f"{key.value} is given twice", problem_mark=key.start_mark)
            seen.add(key.value if isinstance(key, yaml.ScalarNode) else None)
        return super().construct_mapping(node, deep)
