-- This clears super_read_only too, but the option file sets it again.
SET GLOBAL read_only = OFF;
