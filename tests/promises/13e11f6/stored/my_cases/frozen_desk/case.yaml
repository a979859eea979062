format: 1
engine: postgres
task: rca
category: concurrency
dataset: theatre
ticket: Every booking hangs.
accounts: [clerk]
fault:
  - {session: desk, as: clerk, sql: "BEGIN; UPDATE seats SET price = 0 WHERE id = 7"}
symptom: {kind: blocked}
