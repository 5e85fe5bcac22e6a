"""What a person does on the pages."""

from playwright.sync_api import expect


def create(page, kind, *, opponent="invite", preset=None, level=None, clock=None, watchable=False, **fields):
    """Fill in a kind's form. Any `fields` but `message` are house rules."""
    page.goto(f"/{kind}/")
    page.check(f"[name=opponent][value={opponent}]")
    if preset or fields.keys() - {"message"}:
        page.check(f"[name=preset][value={preset or 'custom'}]")
    if level:
        page.check(f"[name=level][value={level}]")
    if clock:
        page.select_option("[name=clock]", clock)
    if watchable:
        page.click("#create summary")
        page.check("[name=watchable]")
    for name, value in fields.items():
        field = page.locator(f"#create [name={name}]")
        if isinstance(value, bool):
            field.set_checked(value)
        elif field.evaluate("field => field.tagName") == "SELECT":
            field.select_option(str(value))
        else:
            field.fill(str(value))
    page.click("#create .button.primary")
    page.wait_for_selector(".table")
    page.wait_for_load_state()


def join(page, creator):
    page.goto(creator.input_value("#link"))
    page.click("[value=join]")
    page.wait_for_selector("#say", state="attached")
    page.wait_for_load_state()


def start(creator, joiner, kind, **terms):
    """Returns the two pages by seat: whoever joins moves first."""
    create(creator, kind, **terms)
    join(joiner, creator)
    return joiner, creator


def await_turn(page):
    expect(page.locator(".status")).to_have_attribute("data-mood", "yours")


def play_cell(page, name):
    await_turn(page)
    page.click(f"#board button[value={name}]")
    page.wait_for_selector(f"#board button[value={name}][data-mark]")


def say(page, text):
    page.fill("#text", text)
    page.press("#text", "Enter")
    expect(page.locator("#text")).to_have_value("")


def headline(page):
    return page.locator("#status h1")


def scrolls_sideways(page):
    return page.evaluate("document.documentElement.scrollWidth > document.documentElement.clientWidth")
