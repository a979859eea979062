-- Makes room for the docklands hotel.
UPDATE properties SET code = 'DUB1' WHERE id = 3;
