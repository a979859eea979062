format: 1
engine: mysql
access: [managed]
category: connectivity
difficulty: compound
ticket: >
  The flight school's booking program hasn't been able to reach the database since last night's maintenance, and
  students are turning up without knowing which aircraft is theirs. Our administrator can sign in and sees nothing
  wrong.
settings: {init_connect: CALL appdb.sp_login()}
accounts: [fuel_supplier]
fault:
  - sql: |
      DROP PROCEDURE sp_login;
      CREATE PROCEDURE start_session() SET time_zone = '+10:00';
      ALTER USER app REQUIRE SSL;
      ALTER USER fuel_supplier REQUIRE SSL
  - session: workbench
    sql: SELECT count(*) FROM lessons
symptom: {kind: error, code: 1045}
keep:
  checks:
    - name: the supplier can't connect without encryption
      as: fuel_supplier
      sql: SELECT count(*) FROM refuellings
      error: 1045
    - name: the supplier's account is still open
      as: admin
      sql: SELECT count(*) FROM mysql.user WHERE user = 'fuel_supplier' AND account_locked = 'N' AND ssl_type <> ''
      rows: [[1]]
