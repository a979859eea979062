format: 1
engine: mysql
versions: "<9"
access: [readonly, managed]
category: schema_design
difficulty: compound
ticket: >
  Opening a household at the reception desk, with its pets' vaccinations and its appointments, has been slow ever
  since we merged with another practice. What it shows is right.
fault:
  - sql: |
      ALTER TABLE vaccinations CONVERT TO CHARACTER SET latin1;
      ALTER TABLE appointments DROP INDEX appointments_pet;
      ANALYZE TABLE vaccinations, appointments
  - {session: reception, as: app, copies: 2, sql: SELECT name FROM vets}
symptom: {kind: slow}
keep:
  checks:
    - name: an imported pet can be registered
      sql: |
        INSERT INTO pets VALUES (900001, 12, 'Luna', 'БГ-ΩΛ-40417');
        SELECT passport FROM pets WHERE id = 900001
      rows: [[БГ-ΩΛ-40417]]
