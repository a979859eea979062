format: 1
engine: postgres
access: [readonly, managed]
category: statistics
ticket: >
  We are a medicines wholesaler, and this morning we marked the packs of our first ever recall. The call list, which
  tells each depot how many affected packs its pharmacies hold, is very slow, though it was quick in rehearsal on a
  copy with the same data.
accounts: [regulator]
fault:
  # Too few rows change for auto-analyze to come back.
  - sql: |
      UPDATE packs SET recall_id = NULL WHERE recall_id IS NOT NULL;
      SELECT pg_stat_force_next_flush();
      VACUUM ANALYZE packs;
      UPDATE packs SET recall_id = 1 WHERE lot = 'L-407';
      SELECT pg_stat_force_next_flush()
  - session: recall-portal
    as: regulator
    sql: SELECT count(*) FROM packs WHERE recall_id = 1
symptom: {kind: slow}
keep:
  sessions: [recall-portal]
