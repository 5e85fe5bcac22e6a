import os

from django.core.asgi import get_asgi_application

from lobby.asgi import Parlour

os.environ.setdefault("DJANGO_SETTINGS_MODULE", f"{__package__}.settings")

application = Parlour(get_asgi_application())
