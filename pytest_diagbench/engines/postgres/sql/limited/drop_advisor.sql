DO $$
BEGIN
  SET LOCAL synchronous_commit = local;
  REASSIGN OWNED BY {advisor} TO {admin};
  DROP OWNED BY {advisor};
  DROP ROLE {advisor};
END $$
