summary: >
  The nightly archive now restarts the queue's sequence, so new debits get ids below the feed's position. They are never sent,
  and the next night archives them as if they had been. A check of the new smartcard also ran the feed by hand, so a few debits are on record that the bank never had.
  The sequence has since been given a cache, so the service keeps its low ids after a setval.
causes:
- code: skipped_processing
  objects: [archive_debits]
  any_of: [debit_queue_id_seq, feed_offsets, debit_queue]
  also: [sequence_behind_data, routine_logic_error, scheduled_job_misbehaves]
  related: [debit_archive, submit_debits, cancel_mandate, bacs_submissions, raise_debit, bacs_connection_check, bacs_connection_check.sql]
chain: [inconsistent_data]
