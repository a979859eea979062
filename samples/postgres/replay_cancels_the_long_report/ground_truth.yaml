summary: >
  The standby sends no feedback, so the recount's vacuum removes versions of docks that the report still needs. Its
  max_standby_streaming_delay of 600 has no unit and means milliseconds, after which replay ends the report.
causes:
  - code: recovery_conflict
    also: [timeout_too_short]
    objects: [max_standby_streaming_delay, hot_standby_feedback]
    any_of: [max_standby_streaming_delay, hot_standby_feedback]
    related: [max_standby_archive_delay, docks, replica]
