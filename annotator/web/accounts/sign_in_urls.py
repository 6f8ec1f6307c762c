from allauth.account import urls as account_urls
from allauth.socialaccount import urls as social_urls
from allauth.socialaccount.providers.openid_connect import views as sign_on
from django.contrib.auth.views import LogoutView
from django.urls import include, path

from annotator.web.accounts import sign_in

# Not its pages for signing up, or for changing an address: single sign-on trusts the address.
BORROWED = {
    "account_inactive",
    "account_reauthenticate",
    "account_reset_password_done",
    "account_reset_password_from_key",
    "account_reset_password_from_key_done",
    "socialaccount_login_cancelled",
    "socialaccount_login_error",
}
offered = [*account_urls.urlpatterns, *social_urls.urlpatterns]

urlpatterns = [
    path("sign-in/", sign_in.SignIn.as_view(), name="account_login"),
    path("sign-in/demo/", sign_in.demo_sign_in, name="demo_sign_in"),
    path("sign-out/", LogoutView.as_view(), name="account_logout"),
    path("still-here/", sign_in.still_here, name="still_here"),
    path("account/password/reset/", sign_in.ResetPassword.as_view(), name="account_reset_password"),
    path("account/", include([route for route in offered if route.name in BORROWED])),
    path("account/second-factor/", include("allauth.mfa.urls")),
    path("account/oidc/<provider_id>/login/", sign_on.login, name="openid_connect_login"),
    path(
        "account/oidc/<provider_id>/login/callback/",
        sign_on.callback,
        name="openid_connect_callback",
    ),
]
