summary: >
  Converting Retail's tables to the default collation made gift card codes case-insensitive. Tills have since charged and topped up the card whose code
  differs only in case, and the night has frozen the twins of blocked cards.
causes:
  - code: collation_mismatch
    objects: [gift_cards.code]
    any_of: [gift_cards]
    also: [collation_changed]
    related: [gift_card_blocklist, gift_card_blocklist.code, gift_card_entries, gift_card_entries.presented_code, gift_cards.is_frozen, use_gift_card, freeze_gift_cards]
chain: [inconsistent_data, mistaken_data_change]
