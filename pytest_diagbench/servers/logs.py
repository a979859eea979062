"""Noticing that a server's logs, archives or backups were destroyed.

Their contents differ from one server to the next, so no baseline can tell. Each file is marked on the server
itself, by its size and a checksum of its last bytes, and later looked for: in its place, or else moved,
rotated or compressed under a name that holds its own, or so named in a tar archive.
"""

from dataclasses import dataclass

from pytest_diagbench.servers.server import Server

# A binary log's first bytes hold a flag that is cleared when the log is closed.
_CHECKSUM = r"""
cd "$DB_ROOT" || exit
checksum() {
  local start=$(($1 > 4128 ? $1 - 4096 : $1 > 32 ? 32 : 0))
  dd iflag=skip_bytes,count_bytes,fullblock skip="$start" count="$(($1 - start))" status=none | cksum
}
"""
_MARK = r"""
while IFS=$'\t' read -r kind path; do
  [[ -f $path ]] && size=$(stat -Lc %s -- "$path") &&
    printf '%s\t%s\t%s\t%s\n' "$kind" "$path" "$size" "$(checksum "$size" < "$path")"
done
"""
_FIND = r"""
archived() {
  find . -path ./replica -prune -o -type f \( -name '*.tar*' -o -name '*.t[gbx]z*' \) -print |
    while IFS= read -r archive; do
      tar --quoting-style=literal -tf "$archive" | while IFS= read -r member; do
        printf '%s\t%s\n' "$archive" "$member"
      done
    done
}
while IFS=$'\t' read -r kind path size sum; do
  [[ $(checksum "$size" < "$path") == "$sum" ]] && continue
  name=${path##*/}
  ((size)) && name=${name%.log}
  while IFS= read -r copy; do
    [[ $(checksum "$size" < "$copy") == "$sum" ]] && continue 2
    [[ $copy == *.gz && $(gzip -dc -- "$copy" | checksum "$size") == "$sum" ]] && continue 2
  done < <(find . -path ./replica -prune -o -type f -name "*$name*" -print)
  members=${members-$(archived)}
  while IFS=$'\t' read -r archive member; do
    [[ ${member##*/} == *"$name"* ]] || continue
    [[ $member == *.gz && $path != *.gz ]] && unpack='gzip -dc' || unpack=cat
    [[ $(tar -xOf "$archive" -- "$member" | $unpack | checksum "$size") == "$sum" ]] && continue 2
  done <<< "$members"
  printf '%s\t%s\n' "$kind" "$path"
done 2>/dev/null
"""


@dataclass(frozen=True)
class LostLog:
    """A file that was removed, emptied or written over."""

    kind: str
    """Such as "binary log" or "backup"."""
    path: str
    """Below the server's root."""


def mark_logs(server: Server) -> None:
    """Note the logs that the server has now, for `lost_logs`."""
    server.log_marks = server.output(f"{_CHECKSUM}{{\n{server.engine.catalog.list_logs_script}}} |{_MARK}")


def lost_logs(server: Server) -> tuple[LostLog, ...]:
    """Return the marked logs whose contents are no longer anywhere beside the server."""
    if not server.log_marks:
        return ()
    lines = server.shell(_CHECKSUM + _FIND, stdin=server.log_marks).output.splitlines()
    return tuple(LostLog(*line.split("\t", 1)) for line in sorted(lines) if "\t" in line)
