from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from characters.actions.encounters import finish_scene
from characters.admin.base import (
    CampaignFilter,
    HidesDeletedCampaigns,
    ReadOnly,
    acting_gm,
    its_campaign,
)
from characters.models import Scene


@admin.register(Scene)
class SceneAdmin(ReadOnly, HidesDeletedCampaigns):
    list_display = ["__str__", "gm_name", its_campaign, "round", "started_at", "ended_at"]
    list_filter = [("ended_at", admin.EmptyFieldListFilter), ("campaign", CampaignFilter)]
    list_select_related = ["campaign"]
    search_fields = ["name", "gm_name", "campaign__name"]
    ordering = ["-id"]
    actions = ["end_scenes"]

    def has_end_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("characters.change_scene")

    @admin.action(description="End those that are running", permissions=["end"])
    def end_scenes(self, request: HttpRequest, scenes: QuerySet[Scene]) -> None:
        for scene in scenes.filter(ended_at=None):
            finish_scene(acting_gm(request, scene.campaign_id), scene.pk)
