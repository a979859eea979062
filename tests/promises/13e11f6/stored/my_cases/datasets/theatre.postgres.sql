CREATE TABLE seats (id int PRIMARY KEY, price int NOT NULL CHECK (price >= 0));
INSERT INTO seats SELECT n, 10 * n FROM generate_series(1, 20) AS n;
