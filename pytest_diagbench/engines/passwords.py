"""Checking a password against what a server stores. Salts differ, so two hashes can't be compared."""

import base64
import hashlib
import hmac
import re

_SCRAM = re.compile(r"SCRAM-SHA-256\$(\d{1,6}):([^$]+)\$([^:]+):.+")
_CACHING_SHA2 = re.compile(rb"\$A\$([0-9A-F]{3})\$(.{20})(.{43})", re.S)
_CRYPT_DIGITS = b"./0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"


def is_hash_of(stored: str, user: str, password: str) -> bool:
    """Return whether `stored` was made from `password`. MySQL's hashes are given in hexadecimal."""
    secret = password.encode()
    if scram := _SCRAM.fullmatch(stored):
        salted = hashlib.pbkdf2_hmac("sha256", secret, base64.b64decode(scram[2]), int(scram[1]))
        return _sha256(hmac.digest(salted, b"Client Key", "sha256")) == base64.b64decode(scram[3])
    if stored.startswith("md5"):
        return stored[3:] == hashlib.md5(secret + user.encode(), usedforsecurity=False).hexdigest()
    if re.fullmatch("(?:[0-9A-F]{2})+", stored) and (sha2 := _CACHING_SHA2.fullmatch(bytes.fromhex(stored))):
        return _sha256_crypt(secret, sha2[2], int(sha2[1], 16) * 1000) == sha2[3]
    return False


def _sha256(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()


def _sha256_crypt(secret: bytes, salt: bytes, rounds: int) -> bytes:
    """SHA-crypt, with MySQL's salt of 20 bytes, which libraries cut to 16."""

    def stretched(digest: bytes, size: int) -> bytes:
        return (digest * (size // len(digest) + 1))[:size]

    size = len(secret)
    alternate = _sha256(secret + salt + secret)
    mixed = b"".join(alternate if size >> bit & 1 else secret for bit in range(size.bit_length()))
    digest = _sha256(secret + salt + stretched(alternate, size) + mixed)
    key = stretched(_sha256(secret * size), size)
    spice = stretched(_sha256(salt * (16 + digest[0])), len(salt))
    for n in range(rounds):
        first, last = (key, digest) if n % 2 else (digest, key)
        digest = _sha256(first + (spice if n % 3 else b"") + (key if n % 7 else b"") + last)
    groups = [(bytes(digest[(21 * n + step) % 30] for step in (0, 10, 20)), 4) for n in range(10)]
    return bytes(
        _CRYPT_DIGITS[int.from_bytes(group) >> 6 * place & 63]
        for group, places in [*groups, (digest[:29:-1], 3)]
        for place in range(places)
    )
