"""`diagbench play`: episodes taken a command at a time, from any shell.

`start` leaves a process behind, the host, which runs the episodes. Every other command sends it one request.
Those import only `command`, `inputs`, `plays`, `protocol` and `client`, which must stay light.
"""
