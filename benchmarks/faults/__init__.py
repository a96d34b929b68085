"""The simulated annotators are the tests' own, and importing them needs Django set up."""

import os

import django

if "DJANGO_SETTINGS_MODULE" not in os.environ:
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
