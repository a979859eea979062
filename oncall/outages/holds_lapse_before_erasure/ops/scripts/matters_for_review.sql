SELECT matter, review_on FROM legal_holds WHERE review_on BETWEEN today() AND today() + 30 ORDER BY review_on;
