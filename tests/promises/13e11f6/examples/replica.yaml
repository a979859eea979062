replica: true
fault:
  - {session: report, as: app@replica, sql: "BEGIN; SELECT count(*) FROM orders"}
