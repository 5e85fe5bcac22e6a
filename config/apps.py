from django.apps import AppConfig


class SiteConfig(AppConfig):
    """Makes the site an app, so that it can own the `serve` command."""

    name = __package__ or ""
    label = "parlour"
