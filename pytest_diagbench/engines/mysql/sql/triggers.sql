-- In the order in which they must be made to fire as they do now.
SELECT concat('`', replace(event_object_schema, '`', '``'), '`.`', replace(event_object_table, '`', '``'), '`'),
       event_manipulation,
       concat('`', replace(trigger_schema, '`', '``'), '`'),
       concat('`', replace(trigger_name, '`', '``'), '`'),
       unix_timestamp(created)
FROM information_schema.triggers
ORDER BY action_order
