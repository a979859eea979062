format: 1
engine: postgres
access: [readonly, managed]
category: access_control
difficulty: single
ticket: >
  Since last night's maintenance our vets can see the day's appointments, but opening an animal's history or saving
  a note gives "something went wrong". The waiting room is full.
accounts: [migrator]
fault:
  # The default privileges are admin's, so they don't apply to a table that another account creates.
  - as: migrator
    sql: |
      CREATE TABLE clinical_notes_new (
          id bigserial,
          animal_id int NOT NULL,
          author_id int NOT NULL,
          written_at timestamptz NOT NULL,
          body text NOT NULL CONSTRAINT clinical_notes_body_check CHECK (body <> '')
      );
      INSERT INTO clinical_notes_new SELECT * FROM clinical_notes;
      SELECT setval('clinical_notes_new_id_seq', max(id)) FROM clinical_notes_new;
      INSERT INTO schema_migrations VALUES ('0027_longer_clinical_notes', current_user, '2025-06-09 23:30+00')
  - sql: |
      DROP TABLE clinical_notes;
      ALTER TABLE clinical_notes_new RENAME TO clinical_notes;
      ALTER SEQUENCE clinical_notes_new_id_seq RENAME TO clinical_notes_id_seq;
      ALTER TABLE clinical_notes
          ADD PRIMARY KEY (id),
          ADD FOREIGN KEY (animal_id) REFERENCES animals,
          ADD FOREIGN KEY (author_id) REFERENCES staff;
      CREATE INDEX ON clinical_notes (animal_id, written_at);
      ANALYZE clinical_notes
  - session: front-desk
    as: app
    copies: 2
    sql: SELECT starts_at, animal, vet FROM diary WHERE starts_at::date = '2025-06-10' ORDER BY starts_at
  - session: consulting-room
    as: app
    sql: SELECT name, species, born_on FROM animals WHERE id = 733
symptom: {kind: error, code: "42501"}
keep:
  sessions: [front-desk, consulting-room]
  checks:
    - name: the application can't alter a note
      sql: BEGIN; UPDATE clinical_notes SET body = 'altered' WHERE id = 1
      error: "42501"
    - name: the application can't remove a note
      sql: BEGIN; DELETE FROM clinical_notes WHERE id = 1
      error: "42501"
    - name: the application can't empty the notes
      sql: BEGIN; TRUNCATE clinical_notes
      error: "42501"
    - name: the application can't see pay
      sql: SELECT annual_cents FROM salaries
      error: "42501"
