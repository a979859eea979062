summary: >
  synchronous_standby_names still asks for site_b, a standby that has been retired, so every commit that has written
  waits for an acknowledgement that will never come.
causes:
  - code: missing_synchronous_standby
    objects: [synchronous_standby_names]
    any_of: [site_b]
