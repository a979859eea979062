SELECT coalesce(json_agg(json_build_array(lower(name), setting, source)), '[]') FROM pg_catalog.pg_settings
WHERE source IN ('default', 'override', 'configuration file', 'command line', 'environment variable')
