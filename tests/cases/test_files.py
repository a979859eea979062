"""The limits on the files that people write."""

import re
from typing import Any

import pytest

from pytest_diagbench.cases.files import YamlFile, read_text
from pytest_diagbench.errors import CaseError


def read(folder, text):
    (folder / "a.yaml").write_text(text)
    return YamlFile(folder / "a.yaml").parse(Any)


def doubling(first, times):
    return f"k0: &a0 {first}\n" + "".join(f"k{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(times))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[" * 500_000, "1: there are more than 32 levels of nesting"),
        ("".join(f"{' ' * n}a:\n" for n in range(600)), "32: there are more than 32 levels of nesting"),
        ("- " * 5000 + "a", "1: there are more than 32 levels of nesting"),
        (
            "k0: &a0 x\n" + "".join(f"k{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(2000)),
            "32: there are more than 32 levels of nesting, with any aliases written out",
        ),
        (doubling("x", 28), "16: there are more than 100,000 keys and values"),
        (doubling("x" * 10_000, 12), "9: there are more than 4,194,304 characters"),
        ("a: &self [1, *self]", "1: *self is inside itself"),
        ("a: 1\nb: !!int x", "2: remove the tag tag:yaml.org,2002:int"),
        ("a: !secret x", "1: remove the tag !secret"),
        ("a: !!map [b]", "1: this is not valid YAML: expected a mapping node"),
        ("? [a]\n: b", "1: this is not valid YAML: found unhashable key"),
        ("a:\n\t- b\n", "2: YAML allows no tab here; use spaces"),
        ("a:\tb\n", "1: YAML allows no tab here; use spaces"),
        ("#" * (1 << 20) + "\n", " this file is larger than the limit of 1 MiB"),
    ],
    ids=lambda value: value if value[0] in " 123456789" else "",
)
def test_yaml_beyond_a_limit_is_refused_with_its_line(tmp_path, text, message):
    with pytest.raises(CaseError, match=re.escape(f"a.yaml:{message}")):
        read(tmp_path, text)


def test_aliases_merges_and_nesting_within_the_limits_work(tmp_path):
    text = "a: &base {as: app, sql: x}\nb: {<<: *base, sql: !!str y}\nc: |\n  one\ttab\n"
    assert read(tmp_path, text) == {
        "a": {"as": "app", "sql": "x"},
        "b": {"as": "app", "sql": "y"},
        "c": "one\ttab\n",
    }
    assert str(read(tmp_path, "[" * 32 + "]" * 32)) == "[" * 32 + "]" * 32


def test_yaml_may_have_two_byte_order_marks_but_no_control_character(tmp_path):
    assert read(tmp_path, "\ufeff\ufeff# A comment.\na: b") == {"a": "b"}
    with pytest.raises(CaseError, match="not valid YAML: unacceptable character #x001a"):
        read(tmp_path, "a: b\n\x1a")


def test_a_file_without_end_is_refused(tmp_path):
    (tmp_path / "setup.sql").symlink_to("/dev/zero")
    with pytest.raises(CaseError, match="larger than the limit of 256 MiB"):
        read_text(tmp_path / "setup.sql")
