CREATE TEMPORARY TABLE copied_rights SELECT * FROM mysql.db WHERE user = '{holder}' AND db <> database();
UPDATE copied_rights SET user = '{account}';
INSERT IGNORE INTO mysql.db SELECT * FROM copied_rights;
DROP TEMPORARY TABLE copied_rights;
FLUSH PRIVILEGES;
