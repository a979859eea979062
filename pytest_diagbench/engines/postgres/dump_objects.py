"""What another PostgreSQL had and this one may lack: locales, tablespaces, extensions and newer settings."""

import re

from pytest_diagbench.cases.builds import Build
from pytest_diagbench.engines.connection import Query
from pytest_diagbench.engines.dumps import SqlText
from pytest_diagbench.engines.postgres.dump_syntax import NAME, STRING, name_of, quoted

# They serve the provider or the operator, and an application's tables don't depend on them.
_PROVIDERS_EXTENSION = re.compile(
    r"pg_(graphql|net|cron|repack|stat_monitor|stat_kcache|wait_sampling|qualstats|squeeze)|pg(audit|sodium|jwt|aadauth)"
    r"|supabase_vault|log_fdw|heroku_ext|azure|neon(_\w+)?|(rds|aws|aurora|apg|google)_\w+"
)
_LOCALE_NAME = re.compile(
    r"[a-z]{2,3}_[A-Z]{2}\b.*|.+-x-icu|C\.(?i:utf-?8)|unicode|pg_c_utf8|pg_unicode_fast"
)
_VALUE = rf"\s*=?\s*(?P<value>{STRING}|{NAME})"
_LOCALE_OPTION = r"LOCALE_PROVIDER|(?:ICU_|BUILTIN_)?LOCALE|LC_COLLATE|LC_CTYPE|ICU_RULES|COLLATION_VERSION"
_DATABASE_LOCALE = rf" (?P<key>{_LOCALE_OPTION})\b{_VALUE}"
# Where those keep tables of their own, whose rows are dumped.
_SCHEMA_OF = {"supabase_vault": "vault", "pgsodium": "pgsodium", "pg_net": "net", "pg_cron": "cron"}
_COUNTERS = "pg_stat_statements"


class ForeignObjects:
    """Leaves out or replaces what the server lacks, and notes it in `notices`."""

    def __init__(self, build: Build, query: Query, notices: dict[str, None]) -> None:
        def names(sql: str) -> set[str]:
            return {str(name) for (name,) in query(sql).rows}

        self._major, self._notices = build.number[0], notices
        self._tablespaces = {"", *names("SELECT spcname FROM pg_tablespace")}
        self._schemas = {"public", *names("SELECT nspname FROM pg_namespace")}
        self._extensions = names("SELECT name FROM pg_available_extensions")
        self._collations = names("SELECT collname FROM pg_collation")
        self._locales = set(map(_plain, names("SELECT collctype FROM pg_collation WHERE collprovider = 'c'")))
        self._providers = {
            "libc",
            *["icu"] * ("und-x-icu" in self._collations),
            *["builtin"] * (self._major >= 17),
        }
        # C knows the case of ASCII letters only.
        self._ctype = "C.UTF-8" if "c.utf8" in self._locales else "C"
        self._left_out: set[str] = set()

    def keeps(self, sql: SqlText) -> bool:
        """Edit a statement to suit this server, and return whether it is to run."""
        if self._major < 17:
            if sql.match(r"SET transaction_timeout\b|ALTER (?:ROLE|DATABASE) .* SET transaction_timeout\b"):
                return False
            if sql.match(r"(?:GRANT|REVOKE|ALTER DEFAULT PRIVILEGES)\b"):
                sql.replace(r",\s*MAINTAIN(?=\s*,| ON\b)|(?<=GRANT\s)MAINTAIN\s*,", "")
                if sql.find(r"\b(?:GRANT|REVOKE) MAINTAIN ON\b"):
                    return False
        if self._major < 18 and sql.match(r"SELECT \* FROM pg_catalog\.pg_restore_\w+_stats\("):
            return False
        # Old dumps make the language that every database now has, and may ask for the rows' OIDs.
        if sql.match(r"CREATE (?:TRUSTED )?(?:PROCEDURAL )?LANGUAGE plpgsql\b|SET default_with_oids\b"):
            return False
        schema = sql.match(rf"CREATE SCHEMA (?P<name>{NAME})(?: AUTHORIZATION {NAME})?\s*\Z")
        if schema and name_of(schema["name"]) in self._schemas:
            sql.replace(r"^\s*CREATE SCHEMA ", "CREATE SCHEMA IF NOT EXISTS ")
        return self._keeps_locales(sql) and self._keeps_tablespaces(sql) and self._keeps_extension(sql)

    def needed_sql(self, sql: SqlText) -> str:
        """Return the statements that must run before `sql`."""
        needed = ""
        for found in sql.find(rf"\bCOLLATE (?:(?P<schema>{NAME})\.)?(?P<name>{NAME})"):
            name, is_built_in = (
                name_of(found["name"]),
                name_of(found["schema"] or "pg_catalog") == "pg_catalog",
            )
            if is_built_in and name not in self._collations and _LOCALE_NAME.fullmatch(name):
                self._notices[f"the collation {name} sorts as C does, since this server lacks it"] = None
                needed += f"CREATE COLLATION IF NOT EXISTS pg_catalog.{quoted(name)} {self._stand_in};\n"
        home = sql.match(rf"CREATE EXTENSION\b.*\bSCHEMA (?P<name>{NAME})")
        if home and name_of(home["name"]) not in ("public", "pg_catalog"):
            needed += f"CREATE SCHEMA IF NOT EXISTS {home['name']};\n"
            self._schemas.add(name_of(home["name"]))
        if (dropped := sql.match(rf"DROP SCHEMA (?:IF EXISTS )?(?P<name>{NAME})")) and (
            name_of(dropped["name"]) == "public"
        ):
            needed += f"DROP EXTENSION IF EXISTS {_COUNTERS};\n"  # It is made again afterwards.
        return needed

    def may_lack_object_of(self, sql: SqlText) -> bool:
        """Return whether a statement only describes or grants something that may have been left out."""
        if sql.match(r"ALTER PUBLICATION\b"):
            return "supabase_realtime" in sql.text
        if sql.match(r"(?:GRANT|REVOKE) [^:]* ON FUNCTION [^:]*\Z"):
            return True  # The server's and an extension's own differ from version to version.
        is_aside = sql.match(r"(?:GRANT|REVOKE|COMMENT ON|SECURITY LABEL)\b(?!.*:)")
        return bool(is_aside and (self._left_out or _COUNTERS in sql.text))

    @property
    def _stand_in(self) -> str:
        return f"(lc_collate = 'C', lc_ctype = '{self._ctype}')"

    def _keeps_locales(self, sql: SqlText) -> bool:
        if found := sql.match(rf"(?:ALTER (?:DATABASE|ROLE) .*)?SET lc_\w+\s*(?:=|TO)\s*(?P<value>{STRING})"):
            return _plain(name_of(found["value"])) in self._locales
        if sql.match(r"CREATE DATABASE\b"):
            options = {one["key"].lower(): name_of(one["value"]) for one in sql.find(_DATABASE_LOCALE)}
            if lacking := self._lacking(options, options.get("locale_provider", "libc")):
                self._notices[f"a database sorts as C does, since this server lacks {lacking}"] = None
                sql.replace(_DATABASE_LOCALE, "")
                encodings = [_plain(name_of(one["value"])) for one in sql.find(rf" ENCODING\b{_VALUE}")]
                ctype = self._ctype if encodings in ([], ["utf8"]) else "C"
                sql.replace(rf" TEMPLATE\b{_VALUE}", "")
                sql.replace(r"\Z", f"\nTEMPLATE template0 LC_COLLATE 'C' LC_CTYPE '{ctype}'")
            elif sql.find(rf" ENCODING\b|{_DATABASE_LOCALE}") and not sql.find(r" TEMPLATE\b"):
                sql.replace(r"\Z", "\nTEMPLATE template0")
        elif found := sql.match(rf"CREATE COLLATION (?:IF NOT EXISTS )?(?:{NAME}\.)?(?P<name>{NAME})\s*\("):
            self._collations.add(name_of(found["name"]))
            options = {
                one["key"].lower(): name_of(one["value"])
                for one in sql.find(rf"(?P<key>\w+)(?=\s*=){_VALUE}")
            }
            if lacking := self._lacking(options, options.get("provider", "libc")):
                self._notices[
                    f"the collation {found['name']} compares as C does, since this server lacks {lacking}"
                ] = None
                sql.replace(r"\(.*\)", self._stand_in)
        return True

    def _lacking(self, options: dict[str, str], provider: str) -> str | None:
        """Return in words what these options of a database or a collation need and can't have."""
        if provider.lower() not in self._providers:
            return f"the locale provider {provider}"
        is_of_libc = provider.lower() == "libc" or "locale_provider" in options
        wanted = (
            options[key] for key in ("locale", "lc_collate", "lc_ctype") if is_of_libc and key in options
        )
        return next((f"the locale {one}" for one in wanted if _plain(one) not in self._locales), None)

    def _keeps_tablespaces(self, sql: SqlText) -> bool:
        if found := sql.match(rf"CREATE TABLESPACE (?P<name>{NAME}).* LOCATION (?P<folder>{STRING})"):
            if is_in_place := found["folder"] == "''":
                self._tablespaces.add(name_of(found["name"]))
            return is_in_place
        about = (
            r"(?:(?:ALTER (?:DATABASE|ROLE) .*)?SET (?:default_tablespace|temp_tablespaces)\s*(?:=|TO)\s*"
            r"|(?:ALTER|DROP|(?:GRANT|REVOKE|COMMENT)\b.*\bON|ALTER .* SET) TABLESPACE (?:IF EXISTS )?)"
        )
        if found := sql.match(rf"{about}(?!DEFAULT\b)(?P<name>{NAME}|{STRING})"):
            return self._has_tablespace(found["name"])
        if sql.match(r"(?:CREATE|ALTER) (?:\w+ )?(?:TABLE|INDEX|VIEW|DATABASE)\b"):
            # A column may have that name too, but not after a closing parenthesis or a name.
            clause = rf"(?<![,(\s])(?<!COLUMN)(?<!ADD)(?: USING INDEX)? TABLESPACE\b\s*=?\s*(?P<name>{NAME})"
            sql.replace(clause, lambda one: one[""] if self._has_tablespace(one["name"]) else "")
        return True

    def _has_tablespace(self, written: str) -> bool:
        if not (is_there := name_of(written) in self._tablespaces):
            self._notices[f"what was in the tablespace {name_of(written)} is in the default one"] = None
        return is_there

    def _keeps_extension(self, sql: SqlText) -> bool:
        if filled := sql.match(
            rf"COPY (?P<copied>{NAME})\.|SELECT pg_catalog\.setval\((?P<counter>{STRING})"
        ):
            schema = (filled["copied"] or name_of(filled["counter"])).partition(".")[0].strip('"')
            return schema not in map(_SCHEMA_OF.get, self._left_out)
        if not (found := sql.match(rf"CREATE EXTENSION (?:IF NOT EXISTS )?(?P<name>{NAME})")):
            return True
        name = name_of(found["name"])
        if name not in self._extensions and _PROVIDERS_EXTENSION.fullmatch(name):
            self._notices[f"the extension {name} is left out, since this server lacks it"] = None
            self._left_out.add(name)
            return False
        if name in (_COUNTERS, "plpgsql"):
            sql.replace(r"^\s*CREATE EXTENSION (?:IF NOT EXISTS )?", "CREATE EXTENSION IF NOT EXISTS ")
        return True


def _plain(locale: str) -> str:
    return locale.lower().replace("utf-8", "utf8")
