"""A small reader for each producer. `formats.posts.recognising` chooses among them."""
