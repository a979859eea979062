# For each range of versions, patterns of a statement that failed, or of its error, which show a need of it.
versions:
  ">=9":
    - '\bvector\s*\(\d+\)|\b(?:STRING_TO_VECTOR|VECTOR_TO_STRING|VECTOR_DIM|TO_VECTOR)\s*\(|\bJSON (?:RELATIONAL )?DUALITY VIEW\b'
  ">=8.4":
    - '\bTABLESAMPLE\b|\b(?:SET_ANY_DEFINER|ALLOW_NONEXISTENT_DEFINER|FLUSH_PRIVILEGES|OPTIMIZE_LOCAL_TABLE)\b|\bBINARY LOG STATUS\b'
  "<9":
    - '\bnear .(?:library|external)\b'
    - '\bFUNCTION \S*\b(?:md5|sha1?) does not exist|\bdisallowed function: `?(?:md5|sha1?)\b'
  "8.0":
    - '\bnear .(?:qualify|tablesample|manual|parallel)\b'
    - '\bmysql_native_password\b|\bSET_USER_ID\b|\bexpire_logs_days\b'
    - '\bIncorrect column specifier\b|\b(?:MASTER STATUS|RESET MASTER|SLAVE)\b'

# What to say after any other error that matches a pattern.
advice:
  'Incorrect string value':
    If the file is not UTF-8, name its encoding at its top, as in `SET NAMES latin1;`.
  "Unknown database '([^']+)'":
    'If that is the name of the dumped database, put `database: \1` in case.yaml.'
