format: 1
definitions:
  - name: access_control
    description: >-
      An account may not do what the application needs. A privilege or role is missing, the account is locked,
      a row policy hides rows, or a view, routine or trigger runs as someone who lacks the right.
    signs:
      - insufficient privilege
      - command denied to user for table
      - definer does not exist
      - account is locked
      - your password has expired
      - invalid authorization specification
      - invalid password
      - definer invoker lack rights
    breaks:
      - {condition: finished_workload, because: the workload is denied}
    playbook:
      staging: >-
        Let a closed `sql` step play the migration or the clean-up of accounts that takes the right away, and
        use an `error` symptom. Add kept checks, with `error`, that `app` still can't reach something that it
        never should, so that a broad grant fails.
      engines:
        postgres: >-
          A denied statement gives 42501. `app` gets rights on all that `admin` creates, so revoke them, or
          rebuild the table as another owner. Sequences and schemas have privileges of their own.
        mysql: >-
          `app` has its rights on the whole database, and they can't be revoked for one table: replace them
          with grants on tables first. A denied statement gives 1142, a missing definer 1449, and a locked
          account 3118.
      traps:
        - Making `app` an administrator, or dropping the trigger or policy, clears the error. Make those wrong
          fixes.
        - Never take rights from `admin` or the harness's account.
