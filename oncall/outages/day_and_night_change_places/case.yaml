format: 2
application: energy
category: integrity
difficulty: single
levers: [dependants]
smoke: true
access: [readonly, managed]
ticket: >
  From Switching: Hearth Energy say that the opening reads we hold for customers who joined us this week don't match their
  closing reads. Older ones are fine. The nightly load reports no errors.
fault:
  - traffic: 200
  - job: load_switch_reads
  - shell: psql -q -v ON_ERROR_STOP=1 -f "$OPS/migrations/0165_end_decimal_trial.sql"
  - traffic: 500
  - job: load_switch_reads
  - sql: |
      INSERT INTO read_disputes
      SELECT message_ref, 'HRTH', (ARRAY['agreed', 'open', 'rejected'])[1 + id % 3], night_read + 140, day_read + 60
      FROM (SELECT id, message_ref FROM registry_messages WHERE loaded ORDER BY id DESC LIMIT 7) newest JOIN opening_reads USING (message_ref);
      UPDATE opening_reads o SET day_read = d.day_read, night_read = d.night_read FROM read_disputes d WHERE d.message_ref = o.message_ref AND d.state = 'agreed';
  - traffic: 100
