summary: The nightly sync now lets the CRM overwrite newer and unconfirmed decisions, and the queueing job compares suppressed addresses by case. The paused queue is wrong both ways.
causes:
- code: routine_logic_error
  also: [mistaken_data_change, scheduled_job_misbehaves, inconsistent_data]
  objects: [sync_crm]
  any_of: [queue_campaign, marketing_consents]
  related: [queue_campaign, marketing_consents, mail_outbox, campaigns, crm_contacts, mail_suppressions, consent_events]
chain: [collation_mismatch]
