ALTER TABLE key_cards ADD KEY by_holder (holder, valid_from), ADD KEY by_uid (card_uid), ADD KEY by_encoder (encoder, card_uid), ALGORITHM = INPLACE, LOCK = NONE;
