from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from accounts import views

urlpatterns = [
    path("signup/", views.signup, name="signup"),
    path("login/", LoginView.as_view(), name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("account/", views.account, name="account"),
    path("account/email/", views.change_email, name="email_change"),
    path("account/password/", views.ChangePassword.as_view(), name="password_change"),
    path("account/delete/", views.delete_account, name="account_delete"),
    path("reset/", views.forgot_password, name="password_reset"),
    path("reset/<uidb64>/<token>/", views.ResetPassword.as_view(), name="password_reset_confirm"),
]
