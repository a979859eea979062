"""Two published methods, D-Bot and DBAIOps, and what they share."""
