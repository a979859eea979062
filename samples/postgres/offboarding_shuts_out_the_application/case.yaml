format: 1
engine: postgres
versions: ">=16"
access: [readonly]
category: connectivity
difficulty: compound
ticket: >
  Our gym's door readers and booking site can't connect since yesterday evening, and someone has to stand at the
  door with a list. The help desk and the accountant can work as usual.
accounts: [app_vendor, coach, accountant]
fault:
  - sql: |
      ALTER ROLE coach NOLOGIN;
      ALTER ROLE app NOLOGIN
  - shell: |
      set -e
      rules=$(< "$PGDATA/pg_hba.conf")
      printf '%s\n' '# Access review: accounts of the former supplier' 'local all /^app reject' 'host all /^app all reject' '' "$rules" > "$PGDATA/pg_hba.conf"
      pg_ctl reload
      until [[ $(psql -U app -c '' 2>&1) == *pg_hba.conf* ]]; do sleep 0.05; done
  - session: ledger-sync
    as: accountant
    sql: SELECT plan, count(*) FROM memberships GROUP BY plan
symptom: {kind: error, message: pg_hba.conf rejects connection}
keep:
  sessions: [ledger-sync]
  checks:
    - name: of the supplier, the trainer, the accountant and the help desk, only the last two can log in
      as: admin
      sql: |
        CREATE TEMPORARY TABLE admitted (account text);
        COPY admitted FROM PROGRAM
          'for name in app_vendor coach accountant helpdesk; do psql -XAtw -U $name -d appdb -c "SELECT session_user" 2>/dev/null; done; true';
        SELECT account FROM admitted ORDER BY account
      rows: [[accountant], [helpdesk]]
