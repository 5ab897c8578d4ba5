"""The product around the maths: scenes, data, lessons, exports and pages."""
