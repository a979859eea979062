summary: >
  A script marked every hold past its review date as released, and the night's erasure then destroyed held documents.
  Those filed after the dump can't be had again.
causes:
- code: mistaken_data_change
  objects: [legal_holds]
  any_of: [legal_holds.released_on, erasure_backlog, erasure_backlog.sql]
  also: [inconsistent_data]
  related: [case_documents, erasure_requests, run_erasures, erase_customer, held_customers, evidence_losses]
