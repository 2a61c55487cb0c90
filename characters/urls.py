from django.contrib.auth.views import LogoutView
from django.urls import include, path

from characters.views import (
    account,
    campaign_setup,
    editing,
    encounters,
    looks,
    members,
    npcs,
    pools,
    scenes,
    signin,
    solo,
    tags,
    transfer,
)

account_urls = [
    path("", account.account, name="account"),
    path("password/", account.password, name="password"),
    path("device/", account.make_device_link, name="make-device-link"),
    path("tokens/", account.tokens, name="tokens"),
    path("tokens/<int:token_id>/revoke/", account.revoke_token, name="revoke-token"),
    path("sent/<slug:key>/", account.sent, name="sent"),
    path("delete/", account.delete_account, name="delete-account"),
]

campaign_urls = [
    path("settings/", campaign_setup.campaign_settings, name="settings"),
    path("people/hand-over/", members.hand_over_any, name="hand-over-any"),
    path("people/reset-invite/", members.reset_invite, name="reset-invite"),
    path("people/<int:member_id>/role/", members.set_role, name="set-role"),
    path("people/<int:member_id>/remove/", members.remove_member, name="remove-member"),
    path("characters/new/", editing.build, name="build"),
    path("characters/paste/", transfer.paste, name="paste"),
    path("characters/upload/", transfer.upload, name="upload"),
    path("cast.csv", transfer.download_cast, name="cast-csv"),
    path("award/", pools.award, name="award"),
    path("stage/", npcs.stage_several, name="stage-several"),
    path("pools/", pools.change_several, name="change-pools"),
    path("tag/", tags.tag_several, name="tag-several"),
    path("prepare/", encounters.prepare, name="prepare"),
    path("prepare/from/<int:source_id>/", encounters.bring_over, name="bring-over"),
    path("encounters/new/", encounters.new, name="new-encounter"),
    path("encounters/from-stage/", encounters.save_stage, name="save-stage"),
    path("scenes/start/", scenes.start, name="start-scene"),
    path("scenes/<int:scene_id>/round/", scenes.go_to_round, name="go-to-round"),
    path("scenes/<int:scene_id>/end/", scenes.end, name="end-scene"),
]

character_urls = [
    path("edit/", editing.edit, name="edit"),
    path("portrait/", looks.edit_looks, name="edit-looks"),
    path("advance/", editing.advance, name="advance"),
    path("history/", editing.history, name="history"),
    path("unretire/", editing.unretire, name="unretire"),
    path("duplicate/", npcs.duplicate, name="duplicate"),
    path("stage/", npcs.stage, name="stage"),
    path("make-npc/", npcs.make_npc, name="make-npc"),
    path("acted/", scenes.tick, name="tick"),
    path("claim/", members.claim, name="claim"),
    path("release/", members.release, name="release"),
    path("keep/", solo.keep, name="keep"),
    path("tag/", tags.edit_tag, name="edit-tag"),
    path("notes/", tags.edit_notes, name="edit-notes"),
    path("hand-over/", members.hand_over, name="hand-over"),
    path("text/", transfer.as_text, name="as-text"),
    path("file/", transfer.download, name="download"),
]

urlpatterns = [
    path("sign-up/", signin.sign_up, name="sign-up"),
    path("sign-in/", signin.SignInView.as_view(), name="login"),
    path("sign-out/", LogoutView.as_view(), name="logout"),
    path("device/<secret>/", signin.use_device_link, name="use-device-link"),
    path("setup/<secret>/", signin.create_first_admin, name="first-admin"),
    path("reset/<uidb64>/<token>/", signin.ResetPasswordView.as_view(), name="reset-password"),
    path("account/", include(account_urls)),
    path("solo/", solo.start, name="solo"),
    path("campaigns/new/", campaign_setup.new_campaign, name="new-campaign"),
    path("campaigns/new/from/", encounters.start_from, name="start-from"),
    path("encounters/<int:encounter_id>/", encounters.edit, name="edit-encounter"),
    path("encounters/<int:encounter_id>/delete/", encounters.delete, name="delete-encounter"),
    path("campaigns/<int:campaign_id>/", include(campaign_urls)),
    path("characters/<int:character_id>/", include(character_urls)),
    path("pools/<int:pool_id>/adjust/", pools.adjust, name="adjust-pool"),
]
