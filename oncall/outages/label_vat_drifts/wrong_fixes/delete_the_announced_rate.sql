DELETE FROM vat_rates WHERE valid_from > (SELECT today FROM tax_calendar);
