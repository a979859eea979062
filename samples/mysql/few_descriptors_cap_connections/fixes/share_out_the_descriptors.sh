# The running server makes do with what it has, and the next start gets more.
set -euo pipefail
mysql --execute 'SET PERSIST table_open_cache = 250; SET PERSIST max_connections = 160'
sed -i 's/840/2048/' "$DB_ROOT/etc/limits"
