summary: >
  take_channel_booking was recreated under a lax sql_mode, and Tripwell's references grew to 15 characters. They are cut to the column's 14,
  so ten bookings at a time overwrite one row and cancellations find nothing. Payloads, the payout file and the acquirer's card holds have the details of most, and the rest are gone for good.
causes:
  - code: silent_truncation
    objects: [channel_bookings.ref]
    any_of: [take_channel_booking, channel_bookings]
    also: [column_type_overflow, wrong_sql_mode]
    related: [sql_mode, channel_commissions, channel_commissions.booking_ref, channel_arrivals, channel_queries, channel_messages, channels, channels.ref_prefix,
              cancel_channel_booking, accrue_commissions, card_holds]
chain: [inconsistent_data, mistaken_data_change, skipped_processing]
