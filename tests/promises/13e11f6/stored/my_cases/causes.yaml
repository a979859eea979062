forgotten_sale: A sale was begun at the desk and never finished.
