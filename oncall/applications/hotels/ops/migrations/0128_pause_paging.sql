UPDATE feature_flags SET is_on = FALSE WHERE name = 'page_engineers';
