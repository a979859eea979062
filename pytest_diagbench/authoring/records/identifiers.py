"""Finding people's numbers in text: those of phones, cards, bank accounts and identity papers."""

import re
import sys
from collections.abc import Iterator

import phonenumbers
from stdnum import iban, luhn
from stdnum.br import cpf
from stdnum.cn import ric
from stdnum.es import dni
from stdnum.us import ssn

_FLAGS = re.ASCII | re.IGNORECASE
_BEFORE = 40
# German numbers have any length, so this region takes other countries' national numbers too.
_REGION = "DE"
_PHONE_WORD = re.compile(
    r"(?:phone|(?<![a-z])(?:tel|mobile|cell|fax|call(?:ed|s)?|rang|ring|dial|paged?r?|sms|whatsapp|msisdn))"
    r"(?![a-z])[^\d\n]{0,25}\Z|(?:电话|手机|電話)[^\d\n]{0,10}\Z",
    _FLAGS,
)
# With no such word before it, a number must be written as only phones' are, unlike an id or a count.
_PHONE_SHAPE = re.compile(
    r"\A\(?\+|\A\(\d{2,5}\)|\A00\d\d[ -]\d|(?<!\d)\d{3}([-. ])\d{3}\1\d{4}(?!\d)"
    r"|\A0[1-9]\d{0,3}(?:[-. /]\d{2,8}){1,4}\Z|\A1[3-9]\d([ -]?)\d{4}\2\d{4}\Z|\A[6-9]\d{4} \d{5}\Z"
)
_DATE = re.compile(
    r"(?<![\d.-])(?:\d\d?[-./]\d\d?[-./](?:19|20)\d\d|(?:19|20)\d\d[-./]\d\d[-./]\d\d)(?![\d.-])"
)
_CARD = re.compile(
    r"(?<!\w)(?<!\d\.)(?:\d{13,19}|\d{4}([ .-])\d{4}\1\d{4}\1\d{4}(?:\1\d{3})?"
    r"|\d{4}([ -])\d{6}\2\d{4,5})(?!\w)",
    _FLAGS,
)
_CARD_WORD = re.compile(r"(?:card|visa|amex|\bpan\b|卡)[^\d\n]{0,25}\Z", _FLAGS)
_CARD_PART = re.compile(
    r"(?:\bcvv2?|\bcvc|\bcard ending(?: in| with)?|[x*]{4})[ :=-]*(\d{3,4})(?!\w)", _FLAGS
)
_IBAN = re.compile(r"(?<!\w)[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){2,7}(?: ?[A-Z\d]{1,3})?(?!\w)", re.ASCII)
_PAPERS = (
    (r"\d{3}-\d\d-\d{4}", ssn),
    (r"\d{17}[\dX]", ric),
    (r"\d{3}\.\d{3}\.\d{3}-\d\d", cpf),
    (r"\d{8}-?[A-Z]", dni),
)


def find_phones(text: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each phone number."""
    leniency = phonenumbers.Leniency.POSSIBLE
    for match in phonenumbers.PhoneNumberMatcher(text, _REGION, leniency, max_tries=sys.maxsize):
        written, digits = match.raw_string, sum(map(str.isdigit, match.raw_string))
        is_named = digits >= 7 and _PHONE_WORD.search(_before(text, match.start))
        if (is_named or (digits >= 9 and _PHONE_SHAPE.search(written))) and not _DATE.search(written):
            yield match.start, match.end


def find_cards(text: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each card's number, last digits or security code."""
    for match in _CARD.finditer(text):
        digits = re.sub(r"\D", "", match[0])
        is_issued = digits[0] in "23456" and (digits != match[0] or luhn.is_valid(digits))
        if is_issued or _CARD_WORD.search(_before(text, match.start())):
            yield match.span()
    yield from (match.span(1) for match in _CARD_PART.finditer(text))


def find_ids(text: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each IBAN and national identity number whose check digits are right."""
    for match in _IBAN.finditer(text):
        # The last group may be the sentence's next word.
        for account in (match[0], match[0].rpartition(" ")[0]):
            if iban.is_valid(account, check_country=False):
                yield match.start(), match.start() + len(account)
    for shape, kind in _PAPERS:
        candidates = re.finditer(rf"(?<![\w-]){shape}(?![\w-])", text, re.ASCII)
        yield from (match.span() for match in candidates if kind.is_valid(match[0]))


def _before(text: str, position: int) -> str:
    return text[max(position - _BEFORE, 0) : position]
