-- Nothing is changed: the ticket is passed on.
SELECT count(*) FROM dues WHERE state = 'due';
