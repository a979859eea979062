format: 1
definitions:
  - name: schema_design
    description: >-
      An index, key, column type or partitioning scheme doesn't fit the data or its use. Sound statements then
      read far too much, or valid rows are refused.
    signs:
      - out of range value
      - sequence generator limit
      - duplicate entry for key
      - unique violation
      - table has no partition for value
      - illegal mix of collations
      - foreign key violation
      - string data right truncation
    playbook:
      staging: >-
        Build a sound schema in `setup.sql`, with 50,000 to 300,000 rows in the table that matters. A closed
        `sql` step plays the migration that drops or redefines an index, narrows a type, uses up a sequence or
        leaves out a partition. Use `{kind: slow, measure: work}` for a lost access path, and `{kind: error,
        code: ...}` for refused rows.
      engines:
        postgres: >-
          The referencing side of a foreign key gets no index by itself. A failed CREATE INDEX CONCURRENTLY
          leaves an invalid index. Changing a column's type discards its statistics. A sequence at its maximum
          gives 2200H.
        mysql: >-
          InnoDB keeps an index for each foreign key, so take away another. An index can be made INVISIBLE,
          and join keys in different character sets can't use one. An overflow gives 1264 in strict mode.
      traps:
        - Dropping a constraint or deleting rows often clears the symptom. Make that a wrong fix.
        - Any index that serves the query must pass, so never check for one by name.
        - A rolled-back insert still uses up an id, so one that the workload returns is not compared.
