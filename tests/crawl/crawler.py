"""The crawl itself, which knows no feature.

Visiting every address in every scene as every visitor would take hours. So each request is described by its
*traits*, with ids and other data left out, and by the *circumstances* in which it is made. A request is made
only if it pairs some trait with a circumstance for the first time.

- The main trait is the route. It is paired with every state, every part of a variant and every visitor.
- The details are the button and the query's parameters. They are paired with every state and every kind.
- On a page that names none of the scene's subjects, the route is paired with every sort of visitor, and each
  detail is tried once.
"""

import re
from collections import defaultdict, deque
from functools import partial
from itertools import product
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode, urlsplit

from django.conf import settings
from django.contrib.staticfiles import finders
from django.templatetags.static import static

from . import checks
from .database import changes_of, rolled_back
from .pages import word_in
from .routes import all_routes, match_of
from .visitors import MOST_REDIRECTS, Browser

#: How many forms are sent one after another, as when an action must be confirmed.
FORMS_IN_A_ROW = 2
#: The circumstances of a request that needs making only once.
ONCE = [()]


class Visit(NamedTuple):
    """An HTML page as one visitor was sent it."""

    scene: str
    viewer: str
    path: str
    html: str


class Crawl:
    """The crawl of one part of the site. It looks at other parts only as far as its own pages lead to them.

    `owns` tells whether a route is the part's own. With `language`, every visitor reads that one.
    """

    def __init__(self, owns, *, language=None, sends_forms=True):
        self.language, self.sends_forms = language, sends_forms
        self.routes = all_routes()
        self.own_routes = {route.name for route in self.routes if owns(route)}
        self.visits, self.reached, self.requests = [], set(), 0
        #: The routes that some page has linked to.
        self.linked = set()
        self._faults, self._tried, self._scenes = defaultdict(list), set(), 0

    @property
    def faults(self):
        """Return a line for each distinct fault, with the first place at which it was met."""
        found = [f"{fault}\n    {places[0]} ({len(places)} in all)" for fault, places in self._faults.items()]
        return found + [f"{route} was never reached" for route in sorted(self.own_routes - self.reached)]

    def look_at(self, scene, visitors, walk_class=None):
        """Walk through a scene as each visitor. The `greedy` benchmark passes a subclass of `Walk`."""
        # Whoever comes first makes most of a scene's requests, so the visitors take turns at that.
        visitors = deque(visitors)
        visitors.rotate(-self._scenes)
        self._scenes += 1
        addresses = [url for route in self.routes if (url := route.address(self._values_for(route, scene)))]
        for visitor in visitors:
            with rolled_back():
                (walk_class or Walk)(self, scene, visitor).run(addresses)

    def _values_for(self, route, scene):
        values = {f"{it._meta.model_name}_id": it.pk for it in scene.subjects} | scene.parameters
        if route.model:
            row = next((it for it in scene.subjects if isinstance(it, route.model)), None)
            if not row and route.name in self.own_routes:
                row = route.model._default_manager.first()
            if row:
                values |= {"object_id": row.pk, "id": row.pk}
        return values

    def is_new(self, traits, circumstances):
        """Return whether this pairs a trait with a circumstance for the first time, and note that it has."""
        before = len(self._tried)
        self._tried.update(product(traits, [*circumstances, *ONCE]))
        return len(self._tried) > before

    def report(self, fault, place):
        self._faults[fault].append(place)


class Walk:
    """One visitor's way through one scene."""

    def __init__(self, crawl, scene, visitor):
        self.crawl, self.scene, self.visitor = crawl, scene, visitor
        self.ids = [str(it.pk) for it in scene.subjects if isinstance(it.pk, str)]
        self.secrets = [it for it in scene.secrets if it.is_kept_from(visitor)]
        self.circumstances = [scene.state, visitor.role, *scene.variant.items()]
        self.circumstances_of_secrets = [(it.name, visitor.sort) for it in self.secrets]
        self.circumstances_of_details = [scene.state, scene.variant.get("kind")]
        #: The pages that have been opened before any form was sent, by their address.
        self.opened = {}

    def run(self, addresses):
        browser, state = Browser(self.visitor, self.crawl.language or self.visitor.language), self.scene.state
        own_pages = [it.get_absolute_url() for it in self.scene.subjects if hasattr(it, "get_absolute_url")]
        # An entrance that names a subject is opened in every scene, and in every state by every visitor.
        anywhere = [*self.circumstances, *self.circumstances_of_secrets]
        here = [str(self.scene), (state, self.visitor.role), *self.circumstances_of_secrets]
        pages = [
            self.open_once(browser, url)
            for url in (*own_pages, *self.scene.entrances)
            if self.crawl.is_new(
                _marked("entrance", self.traits(url)), here if self.is_about_scene(url) else anywhere
            )
        ]
        self.explore(browser, pages)
        self.explore(browser, list(self.try_the_urlconf(browser, addresses)))

    def try_the_urlconf(self, browser, addresses):
        """Ask for every address that the scene has values for, whether or not this visitor is offered it."""
        for url in addresses:
            if not (self.is_in_scope(url) and self.visitor.would_ask_for(url)):
                continue
            circumstances = [self.visitor.sort, *self.circumstances_of_secrets]
            if self.is_about_scene(url):
                # A route that pages link to meets each variant by that way, in a state in which it works.
                circumstances += self.circumstances_of_details
                circumstances += [] if _route(url) in self.crawl.linked else self.circumstances
            if not self.crawl.is_new([("typed", self.traits(url)[0])], circumstances) or url in self.opened:
                continue
            page = self.open_once(browser, url, is_guess=True)
            if page.status != 405:
                yield page
            elif self.crawl.sends_forms:
                for method in sorted(set(re.findall(r"\w+", page.response.get("Allow", ""))) - {"OPTIONS"}):
                    with rolled_back():
                        self.requests(browser.copy(), url, method, is_guess=True)

    def explore(self, browser, pages, forms_sent=0):
        """Follow the links from these pages and from those that they lead to, and then send their forms."""
        for page in pages:
            for link in page.links:
                if (found := self.follow(browser, page, link, forms_sent)) and self.is_in_scope(found.url):
                    pages.append(found)
        if self.crawl.sends_forms and forms_sent < FORMS_IN_A_ROW:
            for page in pages:
                for submission in page.submissions:
                    for filling in self.fillings_to_try(page, submission, forms_sent):
                        with rolled_back():
                            self.send(browser.copy(), page, submission, filling, forms_sent + 1)

    def follow(self, browser, page, link, forms_sent):
        if link.url.startswith(settings.STATIC_URL):
            name = urlsplit(link.url).path.removeprefix(static(""))
            if self.crawl.is_new([link.url], ONCE) and not finders.find(name):
                self.report(f"links to the missing file {name}", page.url)
            return None
        if not (self.is_in_scope(page.url) or self.is_in_scope(link.url)):
            return None
        self.crawl.linked.add(_route(link.url))
        is_varied = not (link.is_furniture or forms_sent)
        # Each page that offers a link to the scene has its own idea of who may follow it.
        source = self.traits(page.url)[0] if is_varied and self.is_about_scene(link.url) else None
        main, *details = _marked(source, self.traits(link.url))
        is_new = self.is_new(main, details, link.url, is_varied=not forms_sent)
        if not is_new and (forms_sent or link.url not in self.opened):
            return None
        was_opened = not forms_sent and link.url in self.opened
        found = (self.open if forms_sent else self.open_once)(browser, link.url, is_page=not link.is_resource)
        if 400 <= found.status < 500 and not self.is_shut_out(browser):
            self.report(f"has a dead link to {_route(link.url)} ({found.status})", page.url, link.url)
        return None if was_opened else found

    def is_shut_out(self, browser):
        """Return whether even the front page is refused, as it is to a banned visitor."""
        return browser.copy().open("/")[-1].status == 403

    def is_new(self, main, details, url, *, is_varied):
        if is_varied and self.is_about_scene(url):
            of_main, of_details = self.circumstances, self.circumstances_of_details
        else:
            of_main, of_details = [self.visitor.sort] if is_varied and self.is_in_scope(url) else ONCE, ONCE
        return self.crawl.is_new([main], of_main) | self.crawl.is_new(details, of_details)

    def fillings_to_try(self, page, submission, forms_sent):
        """Yield None to send a form as it is drawn, and then the numbers of its other fillings."""
        if not (self.is_in_scope(page.url) or self.is_in_scope(submission.url)):
            return
        form, press = submission.form, self.press(submission)
        where, commands, _button = press
        is_varied = not (submission.is_furniture or forms_sent)
        is_new = self.is_new(("form", where, commands), [press], submission.url, is_varied=is_varied)
        # A form that returns to an address, as most do to their own page, is tried with each such address.
        returns = [(where, _route(value)) for _name, value in form.hidden if value.startswith("/")]
        if self.crawl.is_new(returns, ONCE) or is_new:
            yield None
        if self.crawl.is_new([("fillings", where, *form.choices)], ONCE):
            yield from range(form.fillings)

    def send(self, browser, page, submission, filling, forms_sent):
        data = [*submission.form.filled(self.scene.answers, filling), *submission.button]
        if submission.method == "GET":
            self.open(browser, f"{urlsplit(submission.url).path}?{urlencode(data)}")
            return
        # Both posts of a double click leave before the first answer has set any cookie.
        impatient = browser.copy()
        answer, *_between = pages = self.requests(browser, submission.url, "POST", data)
        first = pages[-1]
        pressed = " ".join(f"{name}={word_in(value) or '…'}" for name, value in submission.button)
        target = "" if submission.url == page.url else f"for {_route(submission.url)}"
        name = " ".join(filter(None, ["a form", target, pressed]))
        sent = urlencode([it for it in data if it[0] != "csrfmiddlewaretoken"])[:200]
        is_refused = first.status in {403, 404} and not submission.form.takes_input
        is_back_where_it_was = (first.url, first.status) == (page.url, page.status)
        if first.status == 405 or (is_refused and not is_back_where_it_was and not self.is_shut_out(browser)):
            self.report(f"has {name} that cannot work ({first.status})", page.url, sent)
        if first.status < 400 and self.crawl.is_new(
            [("twice", self.press(submission))], [bool(self.visitor.api)]
        ):
            repeat = partial(self.requests, impatient, submission.url, "POST", data)
            # The same redirect as before needs no following again.
            (*_before, second), changed = changes_of(
                partial(repeat, follows=lambda url: url != answer.redirect)
            )
            if changed:
                self.report(f"has {name} that, sent twice, changes {', '.join(changed)}", page.url, sent)
            elif second.status >= 400:
                self.report(f"has {name} that, sent twice, ends in {second.status}", page.url, sent)
        if self.is_in_scope(first.url) or first.status >= 400:
            self.explore(browser, [first], forms_sent)

    def open_once(self, browser, url, **options):
        if url not in self.opened:
            self.opened[url] = self.open(browser, url, **options)
        return self.opened[url]

    def open(self, browser, url, **options):
        """Get a page, and check that it would be the same if a secret of the scene were different."""
        page = self.requests(browser, url, follows=self.is_worth_following, **options)[-1]
        for secret in self.secrets:
            if secret.change and page.status == 200 and secret.is_kept_from(self.visitor):
                with rolled_back():
                    secret.change(self.visitor)
                    other = browser.copy().open(url)[-1]
                # Some pages differ every time, such as one that makes a random suggestion.
                if checks.differ(page, other) and not checks.differ(page, browser.copy().open(url)[-1]):
                    self.report(f"depends on {secret.name}", url)
        return page

    def is_worth_following(self, redirect):
        """Return False for a sign-in page that this visitor has been sent to before."""
        return "?next=" not in redirect or self.crawl.is_new(
            [("sent to", _route(redirect))], [self.visitor.role]
        )

    def requests(self, browser, url, method="GET", data=(), *, is_guess=False, is_page=True, **options):
        """Make a request, follow its redirects, and check and return every response."""
        pages = browser.open(url, method, data, **options)
        self.crawl.requests += len(pages)
        last, how = pages[-1], "" if method == "GET" else f"after a {method} to {url}"
        for page in pages:
            if page.status not in {404, 405}:
                self.crawl.reached.add(_route(page.url))
            for fault in (
                *checks.server_errors(page),
                *checks.markup_from_users(page),
                *checks.leaks(page, self.visitor, self.secrets),
            ):
                self.report(fault, page.url, how)
        if "Location" in last.response:
            if len(pages) > MOST_REDIRECTS:
                self.report("redirects without end", url, how)
        # An address that is meant for programs may refuse a guess with a bare status.
        elif is_page and (last.body or not is_guess):
            for fault in checks.dead_ends(last):
                self.report(fault, last.url, how)
        if is_page and last.content_type == "text/html" and last.body and method == "GET":
            self.crawl.visits.append(Visit(str(self.scene), self.visitor.role, last.url, last.text))
        return pages

    def traits(self, url):
        """Return the route with the words in its path, and then the same with each parameter of the query."""
        match = match_of(url)
        path = [*_route(url).split("/"), *map(word_in, match.kwargs.values() if match else ())]
        if self.is_about_scene(url):
            # The kind is a circumstance already.
            path = [it for it in path if it != self.scene.variant.get("kind")]
        query = parse_qsl(urlsplit(url).query, keep_blank_values=True)
        return [tuple(path), *((*path, name, word_in(value)) for name, value in query)]

    def press(self, submission):
        """Return the traits of a button: where its form goes, the action that it names, and its own value."""
        commands = tuple((name, value) for name, value in submission.form.hidden if name == "action")
        button = tuple((name, word_in(value)) for name, value in submission.button)
        return self.traits(submission.url)[0], commands, button

    def is_about_scene(self, url):
        return any(pk in url.partition("?")[0] for pk in self.ids)

    def is_in_scope(self, url):
        return _route(url) in self.crawl.own_routes or self.is_about_scene(url)

    def report(self, fault, url, detail=""):
        self.crawl.report(f"{_route(url)} {fault}", f"{self.scene}: {self.visitor.role} at {url} {detail}")


def _route(url):
    match = match_of(url)
    return match.route if match else urlsplit(url).path


def _marked(mark, traits):
    return [(mark, trait) for trait in traits]
