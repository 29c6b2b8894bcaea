from django.urls import path

from combat.views import files

urlpatterns = [
    path("campaigns/restore/", files.restore_campaign, name="restore_campaign"),
    path("campaigns/<int:campaign_id>/file/", files.download_campaign, name="download_campaign"),
    path("campaigns/<int:campaign_id>/script/", files.upload_script, name="upload_script"),
    path("fights/<int:fight_id>/script/", files.download_script, name="download_script"),
]
