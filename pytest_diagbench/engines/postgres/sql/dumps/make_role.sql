DECLARE
    -- The script may be acting as a role that can make no other.
    was_user text := session_user;
    was_role text := pg_catalog.current_setting('role');
BEGIN
    IF NOT EXISTS (SELECT FROM pg_catalog.pg_roles WHERE rolname = {name}) THEN
        PERFORM pg_catalog.set_config('session_authorization', {login}, true), pg_catalog.set_config('role', 'none', true);
        CREATE ROLE {role} {options};
        PERFORM pg_catalog.set_config('session_authorization', was_user, true), pg_catalog.set_config('role', was_role, true);
    END IF;
END
