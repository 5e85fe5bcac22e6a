"""Two small games that show `legal_moves` and `chance`. The site does not install them."""
