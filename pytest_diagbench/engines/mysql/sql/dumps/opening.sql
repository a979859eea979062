-- The log is reset afterwards anyway.
SET SESSION sql_log_bin = 0;
-- What the dump's own server may have allowed. The template keeps neither setting.
SET GLOBAL log_bin_trust_function_creators = ON /*!80400 , SESSION restrict_fk_on_non_standard_key = OFF */;
