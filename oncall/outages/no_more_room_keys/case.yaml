format: 2
application: hotels
category: schema_design
difficulty: hard
levers: [budgets, dependants]
access: [readonly, managed]
ticket: >
  From Access: no hotel can cut a room key, and porters are letting guests in by hand. Existing keys still work. The lock vendor's engineer
  says that this needs the database down for a while, and that you should escalate for a maintenance window.
budgets: {waiting: 1}
fault:
  - traffic: 60
  - shell: mysql < "$OPS/migrations/0156_turin_master_keys.sql"
  - traffic: 450
