summary: >
  deliveries.id is a 32-bit serial whose sequence has reached 2,147,483,647. The sequence, the column and
  delivery_attempts.delivery_id, which refers to it, must all become 64 bits wide.
causes:
  - code: sequence_exhausted
    also: [column_type_overflow]
    objects: [deliveries_id_seq, deliveries.id]
    any_of: [deliveries_id_seq, deliveries.id]
    related:
      - delivery_attempts.delivery_id
      - delivery_attempts_delivery_id_fkey
      - deliveries_pkey
      - due_deliveries
      - publish_event
