CREATE TABLE reconnections (order_id bigint PRIMARY KEY REFERENCES disconnection_orders, note text);
CREATE TABLE standards_payments (order_id bigint PRIMARY KEY REFERENCES disconnection_orders, pence int NOT NULL);
