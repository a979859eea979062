SELECT user, host, account_locked = 'Y' OR password_expired = 'Y' AS is_locked,
       coalesce(hex(authentication_string), '') AS password, user_attributes ->> '$.Restrictions' AS restrictions,
       max_user_connections AS `connections`, max_connections AS `connections an hour`,
       max_questions AS `queries an hour`, max_updates AS `updates an hour`,
       plugin AS `authentication plugin`,
       concat(nullif(password_lifetime, 0), ' days') AS `expiry`,
       trim(concat_ws(' ', ssl_type, convert(ssl_cipher USING utf8mb3), convert(x509_issuer USING utf8mb3),
                      convert(x509_subject USING utf8mb3))) AS `TLS requirement`,
       nullif(user_attributes ->> '$.Password_locking.failed_login_attempts', '0') AS `lock after failed logins`,
       if(user_attributes -> '$.additional_password' IS NULL, '', 'set') AS `second password`,
       json_length(user_attributes -> '$.multi_factor_authentication') AS `further factors`
FROM mysql.user
