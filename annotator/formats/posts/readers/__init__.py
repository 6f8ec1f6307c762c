"""A small reader for each format. `formats.reading` chooses among them."""
