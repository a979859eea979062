summary: >
  A query typed into pgAdmin lists three tables with no join conditions, and would run for weeks. The session
  that has been active for longer is only a spare scheduler waiting for its turn.
causes:
  - code: runaway_query
    any_of: [pgAdmin]
    also: [cartesian_join, long_running_transaction]
    # The culprit is a session, which can be named in many ways, so no object is asked for.
