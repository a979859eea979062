summary: >
  vaccinations came back in latin1, so its passport is converted for each comparison with that of pets, and its
  index can't be used. appointments came back without its index on pet_id.
causes:
  - code: collation_mismatch
    also: [implicit_type_conversion]
    objects: [vaccinations.passport]
    any_of: [pets.passport]
    related: [pets, vaccinations_passport, pet_cards]
  - code: missing_index
    also: [unindexed_foreign_key]
    objects: [appointments.pet_id]
    related: [appointments.starts_at]
chain: [non_sargable_predicate]
