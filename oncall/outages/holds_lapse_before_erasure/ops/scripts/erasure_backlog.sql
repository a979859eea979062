-- requests waiting on old matters
update legal_holds set released_on = today() - 1 where released_on is null and review_on < today();
