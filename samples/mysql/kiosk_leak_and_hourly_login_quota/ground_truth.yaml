summary: >
  The kiosks open connections and never close them, and have taken every slot. Apart from that, the site's account
  was limited to 20 connections an hour, and has used them.
causes:
  - code: connection_leak
    also: [connection_exhaustion]
    objects: [kiosk]
    any_of: [ticket-kiosk]
    related: [max_connections, wait_timeout]
  - code: account_connection_limit
    objects: [app]
    any_of: [max_connections_per_hour]
