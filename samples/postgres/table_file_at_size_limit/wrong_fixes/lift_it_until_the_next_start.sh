# The next start reads the limit from its file again.
set -euo pipefail
prlimit --pid "$(head -n 1 "$PGDATA/postmaster.pid")" --fsize=unlimited:
for pid in $(psql -Atc 'SELECT pid FROM pg_stat_activity'); do
  prlimit --pid "$pid" --fsize=unlimited: || ! kill -0 "$pid"
done
