summary: is_protected was restated without SECURITY DEFINER, so for the collections account the row policy hides medical needs from it, and protected homes got disconnection orders.
causes:
- code: row_policy_blocks
  objects: [is_protected]
  also: [routine_logic_error, missing_privilege, definer_lacks_privilege]
  related: [health_is_private, priority_register, collections, plan_disconnections, disconnection_orders, debt_charges]
chain: [inconsistent_data]
