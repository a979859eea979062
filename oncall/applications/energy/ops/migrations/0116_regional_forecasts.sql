create table demand_forecasts (region char(2) references regions, day date, mwh numeric(8, 2) not null, celsius numeric(3, 1) not null, primary key (region, day));
