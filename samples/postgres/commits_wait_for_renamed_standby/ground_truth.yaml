summary: >
  The rebuilt standby streams, but its primary_conninfo has no application_name, so it appears as walreceiver.
  synchronous_standby_names asks for site_b, which nothing answers to, and every commit that has written waits.
causes:
  - code: missing_synchronous_standby
    objects: [synchronous_standby_names]
    any_of: [site_b, primary_conninfo]
    related: [walreceiver, application_name, cluster_name, replica]
