mysql --init-command="SET foreign_key_checks = 0" < "$OPS/backups/revenue_tables.sql"
