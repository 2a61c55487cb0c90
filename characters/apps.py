from django.apps import AppConfig

from characters.forms.wording import reword_refusals


class CharactersConfig(AppConfig):
    name = "characters"

    def ready(self) -> None:
        # This app comes before the admin, which imports the first forms.
        reword_refusals()
