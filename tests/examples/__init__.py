"""Two small games that show `legal_moves` and `chance`. They are examples, and the site does not install them."""
