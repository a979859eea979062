-- psql -v membership=ID
UPDATE memberships SET ended_on = (SELECT today FROM billing_calendar) WHERE id = :membership;
