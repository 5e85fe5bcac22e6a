from itertools import count

from django.template import Context, Template
from django.utils import translation


def test_a_part_is_rendered_again_only_for_another_language_argument_or_setting(settings):
    source = "{% load parlour_layout %}{% render_once name %}{{ rendering }}{% endrender_once %}"
    template, renderings = Template(source), count(1)

    def render(name):
        return template.render(Context({"name": name, "rendering": lambda: next(renderings)}))

    assert [render("nim"), render("gomoku"), render("nim")] == ["1", "2", "1"]
    with translation.override("ca"):
        assert render("nim") == "3"
    settings.ROOT_URLCONF = settings.ROOT_URLCONF
    assert render("nim") == "4"
