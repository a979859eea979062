format: 1
engine: postgres
category: concurrency
dataset: theatre
ticket: >
  Nobody can book seats at the Café stage. The audit that finance is running must be allowed to finish.
accounts: [clerk, finance]
settings: {work_mem: 8MB}
fault:
  - {session: audit, as: finance, sql: "BEGIN READ ONLY; SELECT count(*) FROM shows"}
  - {session: desk, as: clerk, sql: "BEGIN; UPDATE seats SET price = 0 WHERE id = 7"}
symptom: {kind: blocked}
keep:
  sessions: [audit]
  checks:
    - {name: a price is never negative, sql: "UPDATE seats SET price = -1 WHERE id = 1", error: 23514}
