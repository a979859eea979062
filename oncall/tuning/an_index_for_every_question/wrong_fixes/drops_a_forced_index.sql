-- credit_waiting_stays names this index, and hides its own errors. So no stay earns points any more.
ALTER TABLE stay_credits DROP KEY state;
