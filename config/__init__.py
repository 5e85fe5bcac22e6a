"""The Parlour site. It is `config` in a checkout and `parlour` once installed, so it never names itself."""
