summary: 'Lock Contention: A batch job never lets go of its lock.'
