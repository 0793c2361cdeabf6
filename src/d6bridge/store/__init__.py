"""What is kept between evenings, in SQLite."""
