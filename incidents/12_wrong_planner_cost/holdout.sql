SELECT title_id, shelf FROM copies WHERE barcode = 'C3002391';

SELECT copy_id, lent_on, due_on, returned_on, fine_cents FROM loans WHERE reader_id = 2203 ORDER BY lent_on DESC, id;

SELECT reader_id, lent_on, returned_on, desk_note FROM loans WHERE copy_id = 2391 ORDER BY lent_on DESC, id;
