df -Ph "$DB_ROOT"/*
du -sk "$DB_ROOT"/* "$DB_ROOT"/data/* 2>/dev/null | sort -rn | head -n 12
echo 'CPU ticks, process id, name, state:'
cat /proc/[0-9]*/stat 2>/dev/null | awk '{ print $14 + $15, $1, $2, $3 }' | sort -rn | head -n 12
ls -l "$DB_ROOT/etc" "$DB_ROOT/log"
tail -n 40 "$DB_ROOT"/etc/*.c*nf "$DB_ROOT/log/server.log"
