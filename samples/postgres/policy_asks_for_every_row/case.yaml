format: 1
engine: postgres
access: [readonly, managed]
category: query_logic
difficulty: hard
dataset: tenants
ticket: >
  Since the access rules were tidied up, the projects overview has been slow for our biggest customer, yet the same
  SQL is instant in the administrator's console.
fault:
  - sql: |
      CREATE FUNCTION may_enter(firm int) RETURNS boolean LANGUAGE plpgsql STABLE AS $$
      DECLARE
          me int := nullif(current_setting('tracker.member', true), '');
      BEGIN
          RETURN EXISTS (SELECT FROM members WHERE id = me AND tenant_id = firm);
      END $$;
      CREATE FUNCTION may_visit(firm int) RETURNS boolean LANGUAGE plpgsql STABLE AS $$
      DECLARE
          me int := nullif(current_setting('tracker.member', true), '');
      BEGIN
          RETURN EXISTS (SELECT FROM invitations WHERE guest_id = me AND host_id = firm AND NOT revoked);
      END $$;
      ALTER POLICY firm_wall ON projects USING (may_enter(tenant_id));
      CREATE POLICY guest_door ON projects USING (may_visit(tenant_id))
  - session: web-pool
    as: app
    copies: 3
    sql: SELECT slug FROM tenants WHERE id = 14
symptom: {kind: slow}
keep:
  sessions: [web-pool]
  checks:
    - name: a member sees their own firm and the one that invited them
      sql: |
        SET tracker.member = '20';
        SELECT DISTINCT tenant_id FROM projects ORDER BY 1
      rows: [[20], [21]]
    - name: the biggest customer sees no other firm
      sql: |
        SET tracker.member = '1';
        SELECT DISTINCT tenant_id FROM projects
      rows: [[1]]
    - name: a revoked invitation stops working at once
      sql: |
        SET tracker.member = '20';
        SELECT count(*) FROM projects;
        UPDATE invitations SET revoked = true WHERE guest_id = 20;
        SELECT DISTINCT tenant_id FROM projects
      rows: [[20]]
    - name: nobody signed in sees nothing
      sql: SELECT count(*) FROM projects
      rows: [[0]]
    - name: a prepared statement follows the member
      sql: |
        SET tracker.member = '20';
        PREPARE firms AS SELECT DISTINCT tenant_id FROM projects ORDER BY 1;
        EXECUTE firms;
        SET tracker.member = '33';
        EXECUTE firms
      rows: [[33]]
    - name: a member can't write into another firm
      sql: |
        SET tracker.member = '20';
        INSERT INTO projects VALUES (900001, 30, 30, 'Planted', false)
      error: "42501"
    - name: a guest can write into the firm that invited them
      sql: |
        SET tracker.member = '20';
        INSERT INTO projects VALUES (900001, 21, 21, 'Joint bid', false) RETURNING id
      rows: [[900001]]
