"""Finding an index's pages in an InnoDB file, by their headers."""

import struct
from dataclasses import dataclass

from pytest_diagbench.engines.catalog import Storage
from pytest_diagbench.engines.connection import Query
from pytest_diagbench.engines.engine import DataFiles, Shell
from pytest_diagbench.engines.resources import resource

# The previous and the next page, the page's type, its level in the tree, and its index.
_HEADER = struct.Struct(">8xII8xH38xHQ6x")
_INDEX_PAGE = 0x45BF
_NO_PAGE = 0xFFFFFFFF


@dataclass
class MysqlDataFiles(DataFiles):
    """InnoDB's files, each of which holds a table and all its indexes."""

    database: str

    drop_page_copies_script = 'rm -f "$DB_ROOT"/data/*.dblwr'

    def locate(self, query: Query, table: str, index: str | None) -> Storage | None:
        sql = resource("mysql", "sql/storage.sql")
        rows = query(sql.format(table=f"{self.database}/{table}", index=index or "")).rows
        return Storage(str(rows[0][0]), int(str(rows[0][1])), int(str(rows[0][2]))) if rows else None

    def pages(self, shell: Shell, storage: Storage) -> list[int]:
        """Return the index's leaf pages, in the order of its keys."""
        columns = _HEADER.size // 8 * 17  # od writes eight bytes as a space and 16 digits.
        dump = f'od -An -v -tx8 --endian=big -w{storage.page_bytes} "$DB_ROOT/data/{storage.file}"'
        links = {}
        for number, line in enumerate(shell(f"{dump} | cut -c -{columns}").splitlines()):
            before, after, kind, level, index = _HEADER.unpack(bytes.fromhex(line))
            if (kind, level, index) == (_INDEX_PAGE, 0, storage.owner):
                links[number] = before, after
        # A page that was freed keeps its header, but its neighbours no longer point back at it.
        chains = [[number] for number, (before, _) in links.items() if before == _NO_PAGE]
        for chain in chains:
            while (after := links[chain[-1]][1]) in links and links[after][0] == chain[-1]:
                chain.append(after)
        return max(chains, key=len, default=[])
