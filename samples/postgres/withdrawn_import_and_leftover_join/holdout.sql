SELECT id, farm_id, received_on FROM soil_samples WHERE progress = 'waiting' ORDER BY received_on, id;

SELECT name, hectares FROM farm_directory WHERE county = 'Antrim' ORDER BY name;
