"""Injecting a fault into a healthy server, and proving that its symptom shows."""
