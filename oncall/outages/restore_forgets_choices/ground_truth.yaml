summary: The consents were replaced with an older dump, which lost the choices made since by web, phone and mail, and brought erased customers back.
causes:
- code: mistaken_data_change
  objects: [marketing_consents]
  any_of: [restore_table, restore_table.sh]
  also: [inconsistent_data]
  related: [marketing_consents.allowed, consent_reviews]
