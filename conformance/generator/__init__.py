"""A seeded generator of race-free kernels, with a judge of its own."""
