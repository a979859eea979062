summary: Each night rebuild_ranks replaces product_ranks by a copy that lacks its key, its index and the partner's grant.
causes:
- code: missing_index
  also: [routine_logic_error, missing_primary_key, scheduled_job_misbehaves]
  objects: [product_ranks]
  any_of: [rebuild_ranks]
  related: [product_ranks_next, product_ranks_pkey, product_ranks_category_id_score_product_id_idx, partner, partner_feed]
chain: [missing_privilege, missing_default_privileges, missing_statistics, missing_constraint]
