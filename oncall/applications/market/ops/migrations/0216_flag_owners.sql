UPDATE feature_flags SET owner = 'Sellers' WHERE name = 'seller_chat';
ALTER TABLE feature_flags ALTER owner SET NOT NULL;
