from django import template

from .. import wording

register = template.Library()
register.filter("figure", wording.figure)
register.filter("tournament_summary", wording.summary)
register.filter("describe_ruling", wording.ruling)
