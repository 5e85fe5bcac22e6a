from django.contrib import admin
from django.urls import include, path

from lobby.views import limiting_sign_ins

admin.site.site_header = admin.site.site_title = "Parlour"

urlpatterns = [
    path("admin/login/", limiting_sign_ins(admin.site.login)),
    path("admin/", admin.site.urls),
    path("", include("lobby.urls")),
]
