"""The address and secret of a loopback server of ours."""

import secrets
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Access:
    """A server's URL, and the bearer token that it asks for."""

    url: str
    secret: str = field(default_factory=lambda: secrets.token_hex(24), repr=False)
    """Made for one server, and worth nothing once that has closed."""

    def admits(self, authorization: str) -> bool:
        """Return whether an Authorization header holds the secret."""
        return secrets.compare_digest(authorization.encode(), f"Bearer {self.secret}".encode())
