"""What every kind of sweep shares: its arguments, coordinates, workers and dataset."""
