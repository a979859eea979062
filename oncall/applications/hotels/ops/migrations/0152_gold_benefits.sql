INSERT INTO tier_benefits VALUES (3, 'Upgrade when available');
