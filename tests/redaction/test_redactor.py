import base64
import html
import json
import os
import reprlib
import shlex
from urllib.parse import quote, quote_plus

import pytest

from pytest_diagbench.clipping import clip
from pytest_diagbench.redaction.output import redacted_descriptor
from pytest_diagbench.redaction.redactor import Redactor

AWKWARD = "né/w\"o+r'd\\ <of>&pass\nline"
TOKEN = "ghp_q7Zk2Lm9Xw4Rt8Bn3Vc6Hy1DpF5sJ0gKa2Ue"
PHRASE = "correct-horse-battery-staple"


@pytest.mark.parametrize(
    "escape",
    [
        str,
        lambda text: json.dumps(text)[1:-1],
        lambda text: json.dumps(json.dumps(text)[1:-1])[1:-1],
        lambda text: repr(text)[1:-1],
        lambda text: repr(text.encode())[2:-1],
        lambda text: shlex.quote(text)[1:-1],
        quote,
        quote_plus,
        html.escape,
    ],
    ids=range(9),
)
def test_a_secret_goes_however_it_is_escaped(escape):
    assert Redactor([AWKWARD]).text(f"is {escape(AWKWARD)}.") == "is [redacted]."


@pytest.mark.parametrize("user", ["a:", "an:", "ana:"])
def test_a_secret_goes_from_a_basic_login(user):
    header = base64.b64encode(f"{user}{TOKEN}".encode()).decode()
    assert len(Redactor([TOKEN]).text(header).replace("[redacted]", "")) <= 12


@pytest.mark.parametrize("secret", [TOKEN, PHRASE])
def test_what_a_cut_leaves_of_a_secret_goes(secret):
    redact = Redactor([secret]).text
    assert redact(reprlib.repr(secret + secret)) == "'[redacted]...[redacted]'"
    assert redact(clip(secret * 3, 24)).splitlines()[::2] == ["[redacted]"] * 2
    assert redact(f"got {secret}"[:16]) == "got [redacted]"
    assert redact(f"{secret} is it"[-18:]) == "[redacted] is it"


def test_ordinary_text_stays_though_a_secret_has_its_words():
    text = (
        "postgres: password failed for test on db-primary, primary key = test; a correct-horse bet; postgres"
    )
    secrets = ["postgres", "password", "test", "postgres-prod-2024", "db-primary-pass-1", PHRASE]
    assert Redactor(secrets).text(text) == text


@pytest.mark.parametrize(
    "text", ["PGPASSWORD={}\n", "{{'DB_PASS': '{}'}}", '{{\\"apiKey\\":\\"{}\\"}}', "mysql://app:{}@db/shop"]
)
def test_a_plain_word_goes_where_it_stands_as_a_secret(text):
    assert Redactor(["postgres"]).text(text.format("postgres")) == text.format("[redacted]")


def test_a_secret_that_the_case_itself_holds_is_a_plain_word():
    redact = Redactor(["order_lines"], ordinary="SELECT 1 FROM order_lines").text
    assert redact("order_lines DB_PASS=order_lines") == "order_lines DB_PASS=[redacted]"


def test_a_document_stays_json_and_is_rewritten_only_if_it_must_be():
    redact = Redactor(["n0t-for-y0u"]).document
    assert redact('{"a":"\\n0t-for-you"}') == '{"a":"\\n0t-for-you"}'
    assert json.loads(redact('{"n0t-for-y0u": ["n0t-for-y0u"]}')) == {"[redacted]": ["[redacted]"]}


def test_a_descriptor_is_redacted_across_its_chunks_and_keeps_other_bytes(tmp_path):
    with (tmp_path / "out").open("wb", buffering=0) as out:
        with redacted_descriptor(out.fileno(), Redactor([TOKEN]).text):
            os.write(out.fileno(), f"{TOKEN}\n".encode() * 3 + b"\xff end")
        out.write(b"!")
    assert (tmp_path / "out").read_bytes() == b"[redacted]\n" * 3 + b"\xff end!"
