-- A few minutes of traffic use none of these. But the night's job needs ix6, and the recall report ix8.
DROP INDEX meter_events_ix2, meter_events_ix6, meter_events_ix8, meter_events_ix9, meter_events_ix10, meter_events_ix11;
