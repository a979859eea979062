summary: >
  The account app may hold only four connections, and four tills have them. Apart from that, signage has opened
  connections without closing any until the server has no ordinary slot left.
causes:
  - code: account_connection_limit
    objects: [app]
    any_of: [rolconnlimit]
    related: [till]
  - code: connection_leak
    also: [connection_exhaustion]
    related: [max_connections]
    objects: [signage]
    any_of: [foyer-screen]
chain: [connection_exhaustion]
