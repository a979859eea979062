ALTER EVENT empty_fax_queue DISABLE;
