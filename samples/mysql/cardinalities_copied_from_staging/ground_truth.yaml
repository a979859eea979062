summary: >
  The rows of mysql.innodb_index_stats for tasks were overwritten. They claim one task for each tenant and over
  a thousand for each project, so the join finds a project's tasks by reading all of its tenant's.
causes:
  - code: overridden_statistics
    also: [stale_statistics]
    objects: [tasks]
    any_of: [innodb_index_stats, tasks_tenant, tasks_project]
    related: [tasks.tenant_id, tasks.project_id, led_projects, projects]
chain: [bad_join_order]
