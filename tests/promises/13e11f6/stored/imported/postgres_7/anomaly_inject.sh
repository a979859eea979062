#!/bin/bash
nohup setsid psql -c "BEGIN; LOCK TABLE diagnosis.bins; SELECT pg_sleep(3600)" > /dev/null 2>&1 &
