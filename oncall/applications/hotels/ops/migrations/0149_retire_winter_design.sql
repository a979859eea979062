UPDATE gift_card_designs SET on_sale = FALSE WHERE name = 'Winter lights';
