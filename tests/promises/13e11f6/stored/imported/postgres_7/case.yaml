format: 1
engine: postgres
unproven: true
category: imported
family: lock_contention
ticket: Booking stock has been in trouble since noon.
database:
  name: depot_1
  schema: diagnosis
  owner: diagnosis
  dump: depot_1-fdb14934f19d.sql
  sha256: d3f5702e88cb81e222c436d93dbaa9807c242c9cd0ce2a0670f0e5417af64c48
injector: anomaly_inject.sh
symptom:
- kind: blocked
