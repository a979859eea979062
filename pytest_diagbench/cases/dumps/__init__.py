"""Reading dumps and set-up scripts as streams, whatever their size and form."""
