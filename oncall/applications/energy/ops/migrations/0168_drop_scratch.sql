drop table if exists tmp_solar_import, tmp_forecast_check;
