-- Lets the planning run use parallel workers.
CREATE OR REPLACE FUNCTION is_protected(p_customer int, p_day date) RETURNS boolean LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT EXISTS (
        SELECT FROM priority_register r JOIN need_codes n USING (code)
        WHERE r.customer_id = p_customer AND r.valid_from <= p_day AND coalesce(r.valid_to, p_day) >= p_day
          AND (n.protects = 'always' OR n.protects = 'winter' AND extract(month FROM p_day) NOT BETWEEN 4 AND 9))
$$;
