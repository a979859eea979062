"""A case of tuning in the bank, and ways to make it cheaper."""

from tests.support.outages import make_outage

BANDS = "SELECT cents % 5 AS band, count(*) AS n FROM deposits GROUP BY 1"
BY_AMOUNT = "CREATE INDEX deposits_by_amount ON deposits (cents);"
# A row for each of many slots, so that writers of different rows don't meet.
SUMMARY = {
    "postgres": """
BEGIN; LOCK deposits IN SHARE ROW EXCLUSIVE MODE;
CREATE TABLE band_counts AS SELECT cents % 5 AS band, {slot} AS slot, count(*) AS n FROM deposits d GROUP BY 1, 2;
ALTER TABLE band_counts ADD PRIMARY KEY (band, slot);
CREATE FUNCTION count_band() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE d deposits;
BEGIN
  IF TG_OP <> 'INSERT' THEN d := OLD; INSERT INTO band_counts VALUES (d.cents % 5, {slot}, -1) ON CONFLICT (band, slot) DO UPDATE SET n = band_counts.n - 1; END IF;
  IF TG_OP <> 'DELETE' THEN d := NEW; INSERT INTO band_counts VALUES (d.cents % 5, {slot}, 1) ON CONFLICT (band, slot) DO UPDATE SET n = band_counts.n + 1; END IF;
  RETURN NULL;
END $$;
CREATE TRIGGER count_band AFTER INSERT OR UPDATE OR DELETE ON deposits FOR EACH ROW EXECUTE FUNCTION count_band();
CREATE OR REPLACE VIEW bands AS SELECT band, sum(n)::bigint AS n FROM band_counts GROUP BY band HAVING sum(n) > 0;
COMMIT;
"""
}
OWN_SLOT, ONE_SLOT = "d.id % 4", "0"


def tuning_keys(**keys):
    return {
        "task": "tune",
        "ticket": "Make it cheaper. The back office changes several deposits in a transaction.",
        "objective": {"growth": "2MB", "ageing": 1000},
        "fault": [{"traffic": 10}],
        "services": {
            "reports": {
                "band": {
                    "per_second": 0.02,
                    "params": {"band": [0, 4]},
                    "sql": "SELECT n FROM bands WHERE band = :band",
                },
                "by_amount": {
                    "per_second": 0.08,
                    "params": {"cents": [301, 400]},
                    "sql": "SELECT count(*) FROM deposits WHERE cents = :cents",
                },
            }
        },
        "operations": {
            "correct": "UPDATE deposits SET cents = 100 + :lane WHERE id = 1000 + 4 * :n + :lane; UPDATE deposits SET cents = 104 - :lane WHERE id = 2000 + 4 * :n + :lane"
        },
        "exact": {"bands": ["SELECT * FROM bands", BANDS]},
        **keys,
    }


def make_tuning(folder, engine, files=None, name="busy_bank", **keys):
    """On PostgreSQL the record has a summary. On MySQL it is the index alone."""
    summary = SUMMARY.get(engine, "").format(slot=OWN_SLOT)
    own = {
        "ground_truth.yaml": None,
        "fixes/mend.sql": None,
        "wrong_fixes/index_only.sql": None,
        "setup.sql": f"CREATE VIEW bands AS {BANDS};",
        "fixes/record.sql": BY_AMOUNT + summary,
    }
    return make_outage(folder, engine, own | (files or {}), name=name, **tuning_keys(**keys))
