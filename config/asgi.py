import os

from lobby.asgi import Parlour

from .handler import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", f"{__package__}.settings")

application = Parlour(get_asgi_application(), charges_every_path=True)
