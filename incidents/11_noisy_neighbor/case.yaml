format: 1
engine: postgres
task: rca
category: cpu
difficulty: hard
ticket: >
  Since about nine this morning every page of the clinic portal crawls, the day sheet most of all. Nothing times out
  for good, and we haven't released anything this week or gained any patients to speak of.
accounts: [claims]
settings:
  log_min_duration_statement: 100ms
fault:
  - shell: |
      # The database's machine has one core, and the batch job lands on it.
      core=$(sed -n 's/^Cpus_allowed_list:\s*\([0-9]*\).*/\1/p' /proc/self/status)
      read -r server < "$PGDATA/postmaster.pid"
      taskset -pc "$core" "$server" > /dev/null
      mkdir -p ~/scans
      echo 'echo > "$0.$1"; while :; do :; done' > ~/scans/ocr-worker
      for n in $(seq 100); do
        setsid taskset -c "$core" bash ~/scans/ocr-worker "$n" < /dev/null > /dev/null 2>&1 &
      done
      for n in $(seq 100); do
        until [ -e ~/scans/ocr-worker."$n" ]; do sleep 0.05; done
      done
      rm ~/scans/ocr-worker.*
  - session: claims-export
    as: claims
    sql: BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SELECT id, cents FROM invoices ORDER BY id LIMIT 50
traffic:
  - name: front-desk
    copies: 2
    pause: 0.1
    sql: SELECT p.family_name, a.starts_at FROM appointments a JOIN patients p ON p.id = a.patient_id WHERE a.id = 4410
symptom: {kind: slow, measure: time}
keep:
  sessions: [claims-export]
