"""One run of an agent on a case. `lifecycle` owns it, and the rest serves its phases."""
