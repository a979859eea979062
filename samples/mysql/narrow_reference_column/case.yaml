format: 1
engine: mysql
access: [readonly, managed]
category: schema_design
family: integer_overflow
difficulty: single
ticket: >
  Since 03:10 every build fails at its first step with "could not create an access token". Tokens from before then
  still work, and people can still sign in, but revoking one of today's sign-in tokens fails too. Nothing was
  deployed.
fault:
  - sql: |
      INSERT INTO access_tokens (id, project_id, kind, digest, expires_at)
      SELECT 2147483600 + id * 40, id, 'sign_in', sha2(concat('sign-in ', id), 256), '2025-05-20 15:00:00'
      FROM projects WHERE id BETWEEN 101 AND 160
  - session: token-service
    as: app
    sql: SELECT name FROM scopes ORDER BY id
    copies: 3
symptom: {kind: error, code: 1264}
keep:
  checks:
    - name: one of today's tokens can be revoked
      sql: |
        BEGIN;
        INSERT INTO token_revocations VALUES (2147487640, 'signed out', '2025-05-20 09:00:00');
        SELECT count(*) FROM token_revocations r JOIN access_tokens t ON t.id = r.token_id WHERE t.id = 2147487640
      rows: [[1]]
    - name: a token issued five years from now can be scoped and revoked
      sql: |
        BEGIN;
        INSERT INTO access_tokens VALUES (12200000000, 9, 'build', sha2('later', 256), '2030-05-20 10:00:00');
        INSERT INTO token_scopes VALUES (12200000000, 1);
        INSERT INTO token_revocations VALUES (12200000000, 'leaked', '2030-05-20 09:00:00');
        SELECT token_id FROM token_scopes JOIN token_revocations USING (token_id) WHERE token_id = 12200000000
      rows: [[12200000000]]
