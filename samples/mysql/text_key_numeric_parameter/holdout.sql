CALL meter_summary('0007959404');
CALL visits_for_meter(1480);
CALL meter_summary('0231660548');
CALL meter_summary('0984871516');
CALL meter_summary('1637961560');
CALL visits_for_meter(15640);
CALL meter_summary('2723791832');
CALL meter_summary('3447364493');
