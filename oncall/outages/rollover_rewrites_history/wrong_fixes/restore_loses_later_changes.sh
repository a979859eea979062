bash "$OPS/scripts/restore_table.sh" agreements
