ALTER TABLE help_articles ALTER views SET NOT NULL;
