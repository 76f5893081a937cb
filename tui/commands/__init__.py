"""What the keys do. `table` declares the actions; the other modules carry them out."""
