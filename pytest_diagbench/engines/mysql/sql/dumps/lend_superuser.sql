CREATE ROLE diagbench_loader;
GRANT ALL ON *.* TO diagbench_loader WITH GRANT OPTION;
GRANT diagbench_loader TO `{owner}`;
SET DEFAULT ROLE diagbench_loader TO `{owner}`;
