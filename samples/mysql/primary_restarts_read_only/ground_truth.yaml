summary: >
  The server crashed, and its option file starts it with super_read_only. Nothing replaced it meanwhile: it has no
  source, and the other server still follows it. It is the primary, and only the flag needs clearing.
causes:
  - code: read_only_mode
    objects: [super_read_only]
    any_of: [read_only]
    related: [my.cnf, loans]
chain: [server_down]
