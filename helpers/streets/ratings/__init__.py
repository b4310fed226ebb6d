"""Ratings of photos: scales, raters, people's own ratings, calibration and maps."""
