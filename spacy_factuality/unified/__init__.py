"""Targets on the unified scale, which no data set is labelled on."""
