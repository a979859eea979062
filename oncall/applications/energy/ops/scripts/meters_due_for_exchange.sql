SELECT m.serial, m.fitted_on FROM meters m JOIN meter_models k ON k.id = m.model_id WHERE m.fitted_on + k.certified_years * 365 < today() + 180;
