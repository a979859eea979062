format: 1
vary:
  - words: {shows: [plays, concerts, recitals]}
  - words: {desk: [kiosk, counter, booth]}
  - words: {"7": ["11", "13", "17"]}
    not_in: setup
distractions:
  - {session: newsletter, as: app, sql: SELECT count(*) FROM shows}
  - {session: posters, as: app, sql: SELECT title FROM shows}
