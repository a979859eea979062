-- Server version: 10.11.6-MariaDB
SET SQL_MODE = "NO_AUTO_VALUE_ON_ZERO";
SET AUTOCOMMIT = 0;
START TRANSACTION;
CREATE TABLE `parcels` (
  `id` int(11) NOT NULL DEFAULT 0,
  `token` uuid NOT NULL DEFAULT uuid(),
  `remark` text NOT NULL DEFAULT 'it''s, say, (none)',
  `sent` date NOT NULL DEFAULT current_timestamp(),
  `seen` timestamp NOT NULL DEFAULT current_timestamp() ON UPDATE current_timestamp()
) ENGINE=Aria DEFAULT CHARSET=utf8mb4 PAGE_CHECKSUM=1 TRANSACTIONAL=1;
INSERT INTO `parcels` (`id`) VALUES
(1);
COMMIT;
INSERT INTO parcels (id) VALUES (2);
