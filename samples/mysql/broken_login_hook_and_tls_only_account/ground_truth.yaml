summary: >
  The sweep made the application's account require TLS, which its driver can't speak. Behind that, init_connect calls
  sp_login, which the tidy-up renamed start_session, so every session but an administrator's is closed as it begins.
causes:
  - code: tls_mismatch
    also: [authentication_failure]
    objects: [app]
    any_of: [ssl_type]
  - code: failing_connection_hook
    also: [broken_dependency]
    objects: [init_connect]
    any_of: [sp_login]
    related: [start_session, time_zone]
