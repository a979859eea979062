LOCK TABLES gifts WRITE;
CREATE TRIGGER gifts_add_up BEFORE INSERT ON gifts FOR EACH ROW
UPDATE appeals SET raised_pence = raised_pence + if(NEW.is_pledge, 0, NEW.pence) WHERE id = NEW.appeal_id;
DROP TRIGGER gifts_keep_total;
UNLOCK TABLES;
CREATE INDEX gifts_of_donor ON gifts (donor_id, is_pledge, given_at, pence);
