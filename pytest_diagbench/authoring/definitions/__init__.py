"""What a model is told about a kind of fault before it stages one."""
