"""Mine text for tense agreement with Spark. The entry points are the scripts in jobs/."""

__all__: list[str] = []
