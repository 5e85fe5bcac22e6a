"""The Parlour site: its settings, its server and the `parlour` command.

The package is `config` in a checkout and `parlour` once installed, so its code never spells its name.
"""
