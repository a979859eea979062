#!/bin/bash
# Usage: restore_table.sh TABLE
set -e
psql -q -1 -v ON_ERROR_STOP=1 -c "TRUNCATE $1" -f "$OPS/backups/$1.sql"
