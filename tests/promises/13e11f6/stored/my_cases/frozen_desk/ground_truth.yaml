summary: The session desk began a sale and went idle.
causes:
  - code: forgotten_sale
    also: [idle_in_transaction]
    objects: [seats]
    clues:
      - {file: pg_stat_activity.csv, pattern: "desk,client backend,idle in transaction,"}
