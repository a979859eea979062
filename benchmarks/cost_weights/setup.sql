CREATE TABLE digits (d int);
INSERT INTO digits VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);
CREATE TABLE narrow (id int PRIMARY KEY, owner int NOT NULL, kind int NOT NULL, spare int NOT NULL);
INSERT INTO narrow
SELECT n, n * 37 % 2000, n % 12, n * 7919 % 60013
FROM (SELECT 1 + a.d + 10 * b.d + 100 * c.d + 1000 * e.d + 10000 * f.d AS n
      FROM digits a, digits b, digits c, digits e, digits f WHERE f.d < 6) AS numbers
ORDER BY n;
CREATE INDEX narrow_by_owner ON narrow (owner);

CREATE TABLE owners (id int PRIMARY KEY, region int NOT NULL);
INSERT INTO owners SELECT id - 1, id % 20 FROM narrow WHERE id <= 2000;

CREATE TABLE wide (id int PRIMARY KEY, spare int NOT NULL, body varchar(1800) NOT NULL);
INSERT INTO wide SELECT id, spare, concat(id, repeat('x', 1700)) FROM narrow WHERE id <= 6000;
CREATE TABLE documents (id int PRIMARY KEY, spare int NOT NULL, body varchar(1800) NOT NULL);

CREATE TABLE plain (id int PRIMARY KEY, owner int NOT NULL, kind int NOT NULL, spare int NOT NULL);
INSERT INTO plain SELECT * FROM narrow WHERE id <= 20000;
CREATE TABLE indexed (id int PRIMARY KEY, owner int NOT NULL, kind int NOT NULL, spare int NOT NULL);
INSERT INTO indexed SELECT * FROM plain;
CREATE INDEX indexed_by_owner ON indexed (owner);
CREATE INDEX indexed_by_spare ON indexed (spare);
CREATE INDEX indexed_by_kind ON indexed (kind, spare);
CREATE INDEX indexed_by_both ON indexed (owner, kind);
