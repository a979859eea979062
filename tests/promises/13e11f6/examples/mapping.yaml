format: 1
records: issues                  # where the list is in a JSON document
fields:
  title: fields.summary          # a column's name, or a nested path
  severity: fields.priority.name
  category: fields.labels
  symptom: [fields.description, fields.environment]   # joined by line breaks
  investigation: fields.comment.comments.body         # of every comment; comments[0].body is the first
  impact: []                     # not read, even from a column of that name
  engine: fields.database
  criterion: fields.kind
values:
  category: {Locks: concurrency, 锁等待: concurrency}
  engine: {Aurora: mysql, Other: null}
  criterion: {Hang: blocking}
