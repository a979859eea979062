UPDATE feed_offsets SET position = 0 WHERE consumer = 'bacs';
