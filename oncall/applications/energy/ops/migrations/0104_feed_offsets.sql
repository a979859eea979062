-- PAY-410
CREATE TABLE feed_offsets (consumer text PRIMARY KEY, position bigint NOT NULL);
INSERT INTO feed_offsets SELECT 'bacs', max(queue_id) FROM bacs_submissions;
