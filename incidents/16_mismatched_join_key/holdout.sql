SELECT id FROM households WHERE email = 'household1377@example.com';

SELECT keeper, model, done_on, summary, labour_cents FROM service_history WHERE household_id = 1377 ORDER BY done_on DESC, job_id;
