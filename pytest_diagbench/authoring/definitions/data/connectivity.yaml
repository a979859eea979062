format: 1
definitions:
  - name: connectivity
    description: >-
      Clients can't connect or stay connected. The slots of the server or of an account are taken, a host rule
      or encryption requirement turns them away, or the server drops them.
    workloads: [oltp]
    signs:
      - too many connections
      - max_user_connections
      - idle session timeout
      - insecure transport prohibited
      - user exceeded resource
      - waits for activity on a connection
      - connection failure
    needs: [open_sessions]
    breaks:
      - {condition: finished_workload, because: the workload can't connect}
    playbook:
      staging: >-
        Set a small `max_connections` in `settings`, and give the leaking service its own login in `accounts`.
        Open the sessions that must be kept first, and then the leak, as a `session` step with `copies: fill`.
        Use an `error` symptom, and a `check` on free slots, so that ending one session doesn't pass.
      engines:
        postgres: >-
          A refused connection has no code, so use `message`, such as "remaining connection slots are
          reserved". Superusers keep reserved slots. A role or a database may have a CONNECTION LIMIT.
        mysql: >-
          A full server gives 1040, and an account at its MAX_USER_CONNECTIONS gives 1226. The server keeps
          one more slot for an administrator.
      traps:
        - Two idle `helpdesk` connections are in every episode, and take slots.
        - Raising the limit while the leak stays, and ending every idle session, make good wrong fixes.
        - Never shut out `admin` or the harness's account.
