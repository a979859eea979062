summary: >
  Housekeeping hid scans_barcode_time from the optimizer, so each look-up by barcode reads the whole of
  scans. The other hidden index, on parcel weights, is used by nothing.
causes:
  - code: invisible_index
    also: [missing_index]
    objects: [scans_barcode_time]
    any_of: [scans.barcode]
    related: [scans, scans.scanned_at, parcels_weight, parcel_progress]
