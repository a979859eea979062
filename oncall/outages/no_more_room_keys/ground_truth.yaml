summary: >
  Master keys were loaded under the vendor's own numbers, just below the top of INT, and key_cards.id has run out. It must be widened while doors go on
  reporting, along with the foreign key, the routine and the export that hold key numbers.
causes:
  - code: sequence_exhausted
    objects: [key_cards.id]
    any_of: [key_cards]
    also: [column_type_overflow]
    related: [lock_commands, lock_commands.key_id, lock_commands_key, key_cards_tell_locks, revoke_newest_key, security_exports, security_exports.up_to, issue_key]
chain: [mistaken_data_change]
