summary: >
  A migration made period_start count wall-clock time, so on the 50-period day reads landed an hour late and spilt into Monday, and rewards and daily totals followed.
  It also made refresh_usage end each day at period 49, which cuts that day short once period_start is right.
  Scripts have since copied the error into the times of the storm's power cuts, and into the next session's baselines.
causes:
- code: routine_logic_error
  objects: [period_start]
  also: [wrong_time_zone_or_locale]
  related: [refresh_usage, deliver_profile, override_read, award_savers, interval_reads, interval_reads_w43, interval_reads_w44, daily_usage, stale_usage, saver_rewards, settlement_returns, saver_entries, power_cuts]
chain: [inconsistent_data, stale_materialized_view]
