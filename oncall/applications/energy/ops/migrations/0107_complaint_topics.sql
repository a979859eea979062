alter table complaints add column topic text;
update complaints set topic = 'service';
alter table complaints alter column topic set not null;
