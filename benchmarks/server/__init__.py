"""The server under load, beside a bare relay. docs/performance.md has the method and the results."""
