summary: >
  The nightly archive now restarts the queue's sequence, so new debits get ids below the feed's position. They are never sent,
  and the next night archives them as if they had been.
causes:
- code: skipped_processing
  objects: [archive_debits]
  any_of: [debit_queue_id_seq, feed_offsets, debit_queue]
  also: [sequence_behind_data, routine_logic_error, scheduled_job_misbehaves]
  related: [debit_archive, submit_debits, cancel_mandate, bacs_submissions]
chain: [inconsistent_data]
