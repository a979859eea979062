summary: >
  is_protected was restated without SECURITY DEFINER, so for the collections account the row policy hides medical needs from it. Protected homes got disconnection orders,
  and their prepayment commands were not held. The new body also counts an entry's valid_to as covered.
causes:
- code: row_policy_blocks
  objects: [is_protected]
  also: [routine_logic_error, missing_privilege, definer_lacks_privilege]
  related: [health_is_private, priority_register, collections, plan_disconnections, disconnection_orders, debt_charges, meter_commands, queue_mode_changes, command_waits_for_a_visit]
chain: [inconsistent_data]
