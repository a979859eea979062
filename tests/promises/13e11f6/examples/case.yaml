format: 1
engine: postgres
category: concurrency
ticket: >
  Order pages have hung since the release. Finance's month-end export must be allowed to finish.
accounts: [finance]
fault:
  - {session: export, as: finance, sql: "BEGIN; SELECT sum(total) FROM orders"}
  - {session: release, sql: "ALTER TABLE orders ADD COLUMN note text", then: block}
symptom: {kind: blocked}
keep:
  sessions: [export]
