"""`dbot`: the D-Bot (DB-GPT) method. `docs/reference/published-methods.md` lists the departures."""
