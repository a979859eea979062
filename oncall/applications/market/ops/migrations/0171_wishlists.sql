CREATE TABLE wishlist_items (customer_id int, product_id int, added_on date NOT NULL, PRIMARY KEY (customer_id, product_id));
