# What an anomaly may need in order to show. Two can't be composed where one breaks what the other needs.
format: 1
conditions:
  sound_statistics: optimizer statistics that describe the data
  finished_workload: a workload that runs to its end, so that its time or its reads and writes can be measured
  open_sessions: sessions that stay connected
  free_disk: room on the disk for what it writes
