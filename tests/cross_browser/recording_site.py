"""The `parlour` command, with one more script at the top of every page, which records script errors.

WebKit's WebDriver reports no errors, and cannot run a script before a page's own. The record is kept in
`sessionStorage`, so that it outlasts the page.
"""

import os

from django.http import HttpResponse
from django.utils.deprecation import MiddlewareMixin

from config.cli import main, prepare_for

PATH = "/record-errors.js"
SCRIPT = """{
    const record = (text) => (sessionStorage.errors = `${sessionStorage.errors ?? ""}${text}\\n`);
    addEventListener("error", (event) => {
        if (event instanceof ErrorEvent) record(`${event.message} at ${event.filename}:${event.lineno}`);
        else if (event.target.matches?.("script")) record(`${event.target.src} did not load`);
    }, true);
    addEventListener("unhandledrejection", (event) => record(`Unhandled: ${event.reason}`));
    addEventListener("securitypolicyviolation", (event) => record(`Blocked by ${event.violatedDirective}`));
}"""


class RecordingMiddleware(MiddlewareMixin):
    def process_request(self, request):
        return HttpResponse(SCRIPT, content_type="text/javascript") if request.path == PATH else None

    def process_response(self, request, response):
        if response.get("Content-Type", "").startswith("text/html"):
            tag = f'<head><script src="{PATH}"></script>'
            response.content = response.content.replace(b"<head>", tag.encode(), 1)
        return response


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    prepare_for("serve")
    from django.conf import settings

    settings.MIDDLEWARE.append("__main__.RecordingMiddleware")
    main()
