/*M!999999\- enable the sandbox mode */
-- MySQL dump 10.13  Distrib 5.7.44, for Linux (x86_64)
CHANGE MASTER TO MASTER_LOG_FILE='bin.000003', MASTER_LOG_POS=154;
CREATE TABLE `words` (`source` text COLLATE utf8mb4_uca1400_ai_ci) DATA DIRECTORY='/mnt/fast/' ENCRYPTION='Y';
CREATE TABLE `tags` (`tag` int, KEY (`tag`), `parent` int, FOREIGN KEY (`parent`) REFERENCES `tags` (`tag`));
ALTER DATABASE `far_away` CHARACTER SET latin1 COLLATE latin1_swedish_ci ;
/*!50003 SET sql_mode = 'STRICT_TRANS_TABLES,NO_AUTO_CREATE_USER' */ ;
GRANT SELECT ON `words` TO 'reports'@'%', `audit`@`localhost`;
CREATE USER 'reports'@'%' IDENTIFIED BY 'secret';
