format: 1
engine: postgres
access: [readonly, managed]
category: schema_design
family: integer_overflow
difficulty: compound
ticket: >
  Our chess site's game numbers passed two billion last night, just after the migration that was to prepare for it.
  Now nobody can report cheating in a new game, and the list of a player's old games, which shows each one's last
  move, has become slow.
fault:
  # A change of type, even to the same one, discards the column's statistics.
  - sql: |
      ALTER TABLE fair_play_reports ALTER game_id TYPE int;
      ANALYZE fair_play_reports;
      ALTER TABLE moves ALTER game_id TYPE bigint;
      INSERT INTO schema_migrations VALUES ('0231_wider_game_numbers', '2025-08-18')
  - session: game-server
    as: app
    copies: 2
    sql: SELECT handle FROM players WHERE id = 31
symptom:
  - {kind: error, code: 22003}
  - {kind: slow}
keep:
  sessions: [game-server]
  checks:
    - name: a report can't point to a game that doesn't exist
      sql: INSERT INTO fair_play_reports (id, game_id, reporter_id, reason) VALUES (900001, 5, 1, 'engine')
      error: "23503"
