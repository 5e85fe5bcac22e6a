from django.contrib import admin
from django.urls import include, path
from django.views.generic import TemplateView

from lobby import conf
from lobby.views import limiting_sign_ins
from lobby.views.access import wrap_views
from lobby.views.repeated_forms import once_per_form

admin.site.site_header = admin.site.site_title = conf.settings().SITE_NAME

admin_patterns = [path("admin/login/", limiting_sign_ins(admin.site.login)), path("admin/", admin.site.urls)]
urlpatterns = [
    *wrap_views(admin_patterns, once_per_form),
    path("robots.txt", TemplateView.as_view(template_name="robots.txt", content_type="text/plain")),
    path("", include("lobby.urls")),
]
