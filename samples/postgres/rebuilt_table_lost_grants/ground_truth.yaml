summary: >
  A migration rebuilt clinical_notes under the migrator account, for which there are no default privileges,
  so app has no rights on the new table or on its sequence.
causes:
  - code: missing_privilege
    also: [missing_default_privileges]
    objects: [clinical_notes]
    any_of: [clinical_notes_id_seq]
    related: [app, migrator]
