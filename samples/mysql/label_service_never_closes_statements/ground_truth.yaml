summary: >
  The label service prepares the same statement for each label and never closes it. Its one connection holds nearly all
  that max_prepared_stmt_count allows the whole server, so nobody else can prepare anything.
causes:
  - code: prepared_statement_limit
    objects: [max_prepared_stmt_count]
    any_of: [labels]
    related: [parcels, Prepared_stmt_count]
