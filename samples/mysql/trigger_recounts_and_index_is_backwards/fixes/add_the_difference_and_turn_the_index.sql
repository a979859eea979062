-- The brief lock keeps a gift from slipping in uncounted between the two statements.
LOCK TABLES gifts WRITE;
DROP TRIGGER gifts_keep_total;
CREATE TRIGGER gifts_keep_total AFTER INSERT ON gifts FOR EACH ROW
UPDATE appeals SET raised_pence = raised_pence + NEW.pence WHERE id = NEW.appeal_id AND NOT NEW.is_pledge;
UNLOCK TABLES;
ALTER TABLE gifts DROP INDEX gifts_history, ADD INDEX gifts_history (donor_id, given_at);
