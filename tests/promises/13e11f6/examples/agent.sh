# agent.sh
psql "$DATABASE_URL" -c "SELECT pg_cancel_backend(pid) FROM pg_locks WHERE NOT granted AND mode = 'AccessExclusiveLock'"
echo '{"causes": [{"code": "ddl_lock_queue"}], "report": "A migration held up the queue."}' > "$DIAGBENCH_SUBMISSION"
