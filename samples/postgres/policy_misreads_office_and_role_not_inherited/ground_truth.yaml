summary: >
  app has all its rights through negotiators, and that membership was granted again without inheritance. Also, the
  policy on tenancies now reads agency.office_id, while the application sets agency.office, so it admits no row.
causes:
  - code: role_not_active
    also: [missing_privilege]
    objects: [negotiators]
    related: [app, landlords, repairs]
  - code: row_policy_blocks
    objects: [tenancies]
    any_of: [own_office]
    related: [agency.office, agency.office_id]
