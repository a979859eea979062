# For each range of versions, patterns of a statement that failed, or of its error, which show a need of it.
versions:
  ">=18":
    - '\bGENERATED ALWAYS AS\s*\((?:(?!\bSTORED\b)[^\n])*\)(?: VIRTUAL\b|(?: NOT NULL)?,?$)(?!\s*STORED)'
    - '\bWITHOUT OVERLAPS\b|,\s*PERIOD \w|\bNOT ENFORCED\b|\bADD CONSTRAINT \S+ NOT NULL\b'
    - '\b(?:uuidv[47]|casefold|array_sort|array_reverse|crc32c?|gamma)\(|\bPG_UNICODE_FAST\b'
    - '\bRETURNING\b.*\b(?:old|new)\.|\bpublish_generated_columns\b|\bautovacuum_vacuum_max_threshold\b'
  ">=17":
    - '\bJSON_(?:TABLE|QUERY|VALUE|EXISTS|SCALAR|SERIALIZE)\s*\(|\bAT LOCAL\b|\bNOT MATCHED BY SOURCE\b|\bmerge_action\('
    - '\btransaction_timeout\b|\bpg_maintain\b|\bON login\b|\bSET EXPRESSION\b|\bfailover\s*='
    - '\b(?:to_bin|to_oct|uuid_extract_\w+)\(|\bON_ERROR\b'
  ">=16":
    - '\b(?:halfvec|sparsevec)\b'
    - '\bJSON_(?:ARRAY|ARRAYAGG|OBJECTAGG)\s*\(|\bIS (?:NOT )?JSON\b|\bSYSTEM_USER\b|\bWITH (?:INHERIT|SET) (?:TRUE|FALSE)\b'
    - '\b(?:any_value|array_shuffle|array_sample|random_normal|pg_input_is_valid|date_add|date_subtract)\('
    - '\bpg_(?:create_subscription|use_reserved_connections)\b|\borigin\s*=|\bstreaming = parallel\b'
  "<17":
    - '\badminpack\b'

# What to say after any other error that matches a pattern.
advice:
  'extension "[^"]+" is not available|could not open extension control file':
    This build lacks it. Give one of your own that has it, with --diag-server=postgres@PREFIX.
  'invalid byte sequence for encoding':
    If the file is not UTF-8, name its encoding at its top, as in `SET client_encoding = 'LATIN1';`.
