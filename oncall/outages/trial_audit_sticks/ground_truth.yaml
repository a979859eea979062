summary: >
  post_night now empties its worksheet with TRUNCATE, which commits, so the trial posting is no longer rolled back and each night is charged twice
  at the hotels that make a trial balance. Cards, companies and the revenue figures have taken the excess.
causes:
  - code: routine_logic_error
    objects: [post_night]
    any_of: [run_night_audit, audit_worksheet, night_audit]
    also: [duplicate_processing, scheduled_job_misbehaves]
    related: [folio_lines, folios, card_refunds, city_ledger, revenue_days, revenue_adjustments, audit_runs, audit_settings, audit_settings.trial_run]
chain: [inconsistent_data]
