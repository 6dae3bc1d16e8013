"""Lists what a company says that it will do, and by when."""
