"""What every layer uses: array types, display, errors and words."""
