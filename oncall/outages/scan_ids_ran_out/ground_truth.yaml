summary: The integer key of tracking_events has reached its maximum. It has to be widened online, with every column, variable and statement that depends on it.
causes:
- code: sequence_exhausted
  also: [column_type_overflow]
  objects: [tracking_events.id]
  any_of: [tracking_events_id_seq, tracking_events]
  related: [parcel_timeline, record_scan, send_notifications, file_delivery_proofs, bill_carriers, delivery_proofs, delivery_proofs.event_id, notifications,
    notifications.event_id, consumer_offsets, consumer_offsets.position, carrier_billing_scans, carrier_billing_scans.id, tracking_events_pkey, parcels]
chain: [stale_prepared_statement, broken_dependency]
