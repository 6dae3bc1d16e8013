"""Reading people's files, and showing the events in them."""
