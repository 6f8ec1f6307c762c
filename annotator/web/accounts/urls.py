from django.urls import path

from annotator.web.accounts import account, people, team

in_study = [
    path("team/", team.team, name="team"),
]
urlpatterns = [
    path("people/", people.people, name="people"),
    path("join/<str:token>/", account.join, name="join"),
    path("account/", account.account, name="account"),
]
