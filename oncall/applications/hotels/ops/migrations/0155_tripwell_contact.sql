REPLACE INTO channel_contacts VALUES (2, 'connectivity', 'partners@tripwell.example');
