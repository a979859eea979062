-- Only the account that prepared it, or a superuser, may settle it.
SET ROLE app;
ROLLBACK PREPARED 'tm-a:T4061:1';
