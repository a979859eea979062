UPDATE campaigns SET state = 'released' WHERE state = 'paused';
