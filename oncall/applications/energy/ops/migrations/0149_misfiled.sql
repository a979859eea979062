create table misfiled_documents (document_id bigint primary key, removed_on date not null);
