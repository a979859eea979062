# A pool doesn't test a connection before use: one that was ended fails the next request that gets it.
web:
  servers: 3
  pool: {min: 12, max: 12}
  request_timeout: 30s
digest:
  servers: 1
  account: mailer
  pool: {min: 4, max: 4}
