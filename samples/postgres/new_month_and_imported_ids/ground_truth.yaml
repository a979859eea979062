summary: >
  The imported uploads came with their own ids and the sequence was not moved past them, so it hands out ids that
  are taken. Behind that, observations has no partition for October.
causes:
  - code: sequence_behind_data
    objects: [uploads]
    any_of: [uploads_id_seq]
    related: [uploads_pkey, uploads.id]
  - code: missing_partition
    objects: [observations]
    any_of: [observations_2025_10]
    related: [observations.observed_at]
