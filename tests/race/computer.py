def perfect(options, view, seat, rng, seconds=None):
    return str((options.goal - view.count) % 3 or 1)
