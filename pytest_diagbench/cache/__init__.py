"""The user's cache of servers, templates, baselines, captures and proofs."""
