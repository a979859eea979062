summary: >
  A reject rule in pg_hba.conf, meant for app_vendor, is a pattern that matches app as well. Apart from that, app
  was set to NOLOGIN along with the leaver's account.
causes:
  - code: host_rule_rejects
    objects: [app]
    any_of: [pg_hba.conf, pg_hba]
    related: [app_vendor]
  - code: account_locked
    objects: [app]
    any_of: [rolcanlogin]
    related: [coach]
