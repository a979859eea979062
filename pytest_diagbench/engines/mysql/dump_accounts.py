"""The accounts that a `mysql` script names: definers, and those that it grants rights to."""

from pytest_diagbench.engines.connection import Query
from pytest_diagbench.engines.dumps import LoadTerms, SqlText

NAME = r"(?:(?:`[^`]*`)+|[\w$]+)"
APP_RIGHTS = "SELECT, INSERT, UPDATE, DELETE, EXECUTE, SHOW VIEW, CREATE TEMPORARY TABLES, LOCK TABLES"

_PART = r"""(?:(?:`[^`]*`)+|'[^']*'|"[^"]*"|[\w$.%-]+)"""
_ACCOUNT = rf"(?!CURRENT_USER\b)(?P<user>{_PART})(?:@(?P<host>{_PART}))?"
_DEFINER = rf"\bDEFINER\s*=\s*{_ACCOUNT}"
_GRANTEE = rf"(?:\bTO\s|,)\s*{_ACCOUNT}(?!.*\b(?:ON|TO)\b)"
_CREATES = r"CREATE (?:USER|ROLE) (?:IF NOT EXISTS )?"
_LISTED = rf"(?:^\s*\w+ (?:USER|ROLE) (?:IF (?:NOT )?EXISTS )?|,\s*){_ACCOUNT}"


def name_of(written: str) -> str:
    """Return the name that an identifier or a string stands for."""
    quote = written[0]
    return written[1:-1].replace(quote * 2, quote) if quote in "`'\"" else written


def quoted(name: str) -> str:
    """Return a name as an identifier."""
    return "`" + name.replace("`", "``") + "`"


class DumpAccounts:
    """Makes each account, locked, just before the statement that first names it."""

    def __init__(self, terms: LoadTerms, query: Query) -> None:
        self._terms = terms
        rows = query("SELECT user, host, account_locked = 'N' FROM mysql.user").rows
        self._known = {(str(user), str(host)) for user, host, _ in rows}
        self._logins = {str(user) for user, host, is_open in rows if is_open and host == "%"}
        self._made = {(str(user), str(host)) for user, host, is_open in rows if not is_open}
        self._definers: dict[tuple[str, str], None] = {}
        self.has_made_one = False

    def needed_sql(self, sql: SqlText, database: str) -> list[str]:
        """Edit the accounts in a statement, and return the statements that must run before it."""
        if sql.match(r"(?:CREATE|ALTER) (?:OR REPLACE )?(?:ALGORITHM\s*=\s*\w+ )?DEFINER\b"):
            sql.replace(_DEFINER, self._as_ours)
            return [one for found in sql.find(_DEFINER) for one in self._definer_sql(found, database)]
        if sql.match(r"GRANT\b"):
            sql.replace(_GRANTEE, self._as_ours)
            return [one for found in sql.find(_GRANTEE) for one in self._make_sql(_account(found))]
        if sql.match(_CREATES):
            sql.replace(_LISTED, self._as_ours)
            accounts = [_account(found) for found in sql.find(_LISTED)]
            if any(user in self._logins for user, _ in accounts):
                # Ours has no password, and must keep none.
                sql.replace(rf"^\s*{_CREATES}", "CREATE USER IF NOT EXISTS ")
            self._known.update(accounts)
            made = [account for account in accounts if account in self._made]
            self._made.difference_update(made)
            return [f"DROP USER {_written(account)}" for account in made]
        if sql.match(r"DROP (?:USER|ROLE)\b"):
            self._known.difference_update(map(_account, sql.find(_LISTED)))
        return []

    def rights_sql(self, database: str) -> list[str]:
        """Return the statements that give the case's accounts their rights in a database."""
        return [
            f"GRANT {APP_RIGHTS} ON {quoted(database)}.* TO {quoted(one)}" for one in self._terms.accounts
        ]

    def definer_rights_sql(self, database: str) -> list[str]:
        """Return the statements that let the definers which were made here use a database."""
        return [f"GRANT ALL ON {quoted(database)}.* TO {_written(one)}" for one in self._definers]

    def _as_ours(self, found: dict[str, str]) -> str:
        """Drop the host of an account with the name of a login of ours, whose place it would take."""
        is_ours = found["host"] and name_of(found["user"]) in self._logins
        return found[""].removesuffix(f"@{found['host']}") if is_ours else found[""]

    def _definer_sql(self, found: dict[str, str], database: str) -> list[str]:
        account = _account(found)
        if needed := self._make_sql(account):
            self._definers[account] = None
        if account in self._definers:
            return [*needed, f"GRANT ALL ON {quoted(database)}.* TO {_written(account)}"]
        if account[0] in self._terms.accounts:
            return [f"GRANT TRIGGER, EVENT ON {quoted(database)}.* TO {_written(account)}"]
        return []

    def _make_sql(self, account: tuple[str, str]) -> list[str]:
        if account in self._known:
            return []
        self._known.add(account)
        self._made.add(account)
        self.has_made_one = True
        return [f"CREATE USER IF NOT EXISTS {_written(account)} ACCOUNT LOCK"]


def _account(found: dict[str, str]) -> tuple[str, str]:
    return name_of(found["user"]), name_of(found["host"] or "%").lower()


def _written(account: tuple[str, str]) -> str:
    return "@".join(map(quoted, account))
