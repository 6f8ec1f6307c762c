from django.urls import path

from annotator.web.llm import prompt_lab, settings

in_study = [
    path("prompts/", prompt_lab.prompt_lab, name="prompt_lab"),
    path("prompts/<slug:strategy>/", prompt_lab.prompt, name="prompt"),
    path("settings/language-model/", settings.language_model, name="llm"),
    path("settings/language-model/state/", settings.state, name="llm_state"),
]
