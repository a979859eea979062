summary: >
  loyalty_owner, the definer of the worker and of the tier review, lost INSERT on points_ledger and tier_history. The worker swallows the error.
  Some queued stays have since been paid as claims or refunded, so releasing the queue as it is mails free nights that nobody earned.
  The same review took UPDATE on marketing_consents from consent_owner, whose routine swallows the error too, so guests' choices have not been applied.
causes:
  - code: definer_lacks_privilege
    objects: [loyalty_owner]
    any_of: [credit_waiting_stays, points_ledger]
    also: [missing_privilege]
    related: [review_tiers, tier_history, stay_credits, missing_stay_claims, stay_refunds, loyalty_workers, members, credit_stays,
              consent_owner, record_choice, marketing_consents, consent_choices, save_choice]
chain: [skipped_processing, inconsistent_data, duplicate_processing]
