from django.apps import apps

# test_examples.py runs these in a process of their own, so that no other test meets the examples.
collect_ignore = [] if apps.is_installed("tests.examples.pig") else ["installed"]
