"""Firefox and WebKit against a real `parlour serve`. The tests in `tests/browser` use Chromium."""
