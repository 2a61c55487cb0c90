from django.contrib import admin
from django.contrib.auth.decorators import login_not_required
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.urls import include, path

from characters.admin.base import PickerView
from characters.forms.accounts import AdminSignInForm
from config.backups.download import download_backup, download_daily
from rolls.api import api_urls

admin.site.site_header = admin.site.site_title = "Fivefold admin"
admin.site.login_form = AdminSignInForm
admin.site.login_template = "admin/guarded_login.html"
picker = login_not_required(admin.site.admin_view(PickerView.as_view(admin_site=admin.site)))


@login_not_required
def healthz(request: HttpRequest) -> HttpResponse:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
    return HttpResponse("ok", content_type="text/plain")


urlpatterns = [
    path("", include("rolls.urls")),
    path("", include("characters.urls")),
    path("api/v1/", api_urls()),
    path("admin/autocomplete/", picker, name="admin-picker"),
    path("admin/backup/", admin.site.admin_view(download_backup), name="admin-backup"),
    path(
        "admin/backup/<int:day>/", admin.site.admin_view(download_daily), name="admin-daily-backup"
    ),
    path("admin/", admin.site.urls),
    path("healthz", healthz, name="healthz"),
]

handler400 = "config.errors.bad_request"
handler403 = "config.errors.forbidden"
handler404 = "config.errors.not_found"
handler500 = "config.errors.server_error"
