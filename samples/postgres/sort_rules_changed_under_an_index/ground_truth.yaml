summary: >
  The upgrade changed the rules of collation_key beneath the unique index on artists' names, whose entries are still
  in the old order. Searches miss names with spaces or punctuation, and six duplicates got past the index.
causes:
  - code: collation_changed
    also: [corrupt_index]
    objects: [artists_name_key]
    any_of: [collation_key, artists.name]
    related: [artists, plays]
chain: [inconsistent_data, function_volatility]
