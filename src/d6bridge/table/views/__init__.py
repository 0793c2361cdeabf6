"""What a seat may see, listed field by field. Pages and the JSON API show nothing else of a battle."""
