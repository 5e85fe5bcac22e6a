"""The long-lived services of one server process. `process.Runtime` creates and connects them."""
