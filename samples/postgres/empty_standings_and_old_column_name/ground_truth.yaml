summary: >
  The release left the materialized view standings unpopulated. It also renamed fixtures.push_back to starts_at, and the
  body of next_fixtures still uses the old name.
causes:
  - code: stale_materialized_view
    objects: [standings]
    related: [standings_name_idx]
  - code: broken_dependency
    also: [routine_logic_error]
    objects: [next_fixtures]
    any_of: [fixtures.push_back]
    related: [fixtures, push_back, starts_at]
