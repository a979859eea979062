CREATE INDEX CONCURRENTLY ON packs (recall_id, pharmacy_id) INCLUDE (doses);
DROP INDEX CONCURRENTLY packs_recall_id_idx;
