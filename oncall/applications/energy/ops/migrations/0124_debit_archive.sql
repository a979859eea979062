-- PAY-455: keep the queue short.
CREATE TABLE debit_archive (LIKE debit_queue);
