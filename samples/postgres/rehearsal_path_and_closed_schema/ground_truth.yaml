summary: >
  A search_path for app in this database, left from a trial, outranks the database's own and omits lending. And app
  has lost USAGE on lending, so that even the right path skips that schema without a word.
causes:
  - code: wrong_search_path
    objects: [app]
    any_of: [search_path]
    related: [trial, lending, appdb]
  - code: missing_privilege
    objects: [lending]
    related: [app]
