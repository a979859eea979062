"""Settling doubts about tables and jobs, by what they do on the graded server and on sound ones."""
