-- From the files, since `setting` would show this session's own overrides.
SELECT name, coalesce((SELECT f.setting FROM pg_file_settings f WHERE lower(f.name) = lower(s.name) ORDER BY seqno DESC LIMIT 1),
                      boot_val || coalesce(' (' || unit || ')', ''))
FROM pg_settings s ORDER BY 1
