format: 1
engine: mysql
access: [readonly, managed]
category: access_control
difficulty: compound
ticket: >
  Since the database's accounts were rebuilt at the weekend, the vets' surgery program won't start, so we can't look
  up an animal or hand out any medicine. There is a dog on the table waiting for pain relief.
accounts: [wholesaler]
fault:
  - sql: |
      SET DEFAULT ROLE NONE TO app;
      REVOKE INSERT ON appdb.drug_register FROM register_keeper
  - session: stock-reorder
    as: wholesaler
    sql: SELECT name FROM medicines WHERE units_left < 150
symptom: {kind: error, code: 1044}
keep:
  checks:
    - name: what is handed out is entered in the register
      sql: |
        BEGIN;
        CALL dispense(9002, 14, 2, 3);
        SELECT animal_id, medicine_id, units FROM drug_register WHERE id = 9002
      rows: [[14, 2, 3]]
    - name: the program can't add to the register directly
      sql: INSERT INTO drug_register VALUES (9003, 14, 2, 3)
      error: 1142
    - name: the program can't alter the register
      sql: UPDATE drug_register SET units = 1 WHERE id = 1
      error: 1142
    - name: the program can't erase from the register
      sql: DELETE FROM drug_register WHERE id = 1
      error: 1142
    - name: the payroll is hidden in everyday use
      sql: SELECT count(*) FROM payroll
      error: 1142
    - name: the manager can still switch to her duties
      sql: |
        SET ROLE practice_manager;
        SELECT count(*) FROM payroll
      rows: [[9]]
    - name: nobody can sign in as the register's keeper
      as: admin
      sql: SELECT count(*) FROM mysql.user WHERE user = 'register_keeper' AND account_locked = 'N'
      rows: [[0]]
