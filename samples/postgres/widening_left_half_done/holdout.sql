BEGIN;
INSERT INTO fair_play_reports (id, game_id, reporter_id, reason) VALUES (5002, 2147483655, 340, 'engine')
RETURNING game_id, reason;
ROLLBACK;

SELECT g.id, g.outcome, (SELECT notation FROM moves WHERE game_id = g.id ORDER BY id DESC LIMIT 1) AS last_move
FROM games g WHERE white_id = 377
ORDER BY g.id;
