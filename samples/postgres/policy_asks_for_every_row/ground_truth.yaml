summary: >
  The policies firm_wall and guest_door call a routine with each row's tenant, so look-ups are made for every project
  that is read. Superusers bypass the policies, and so don't see the cost.
causes:
  - code: expensive_row_policy
    objects: [firm_wall]
    any_of: [guest_door, may_enter, may_visit]
    related: [projects, invitations, members]
chain: [row_by_row_processing, correlated_subquery, non_sargable_predicate]
