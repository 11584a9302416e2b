"""These helpers know nothing of hexes: errors, size limits, caches and the building of kernels."""
