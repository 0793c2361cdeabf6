"""The regions about the people round the table: how to invite them, who is here, and who is at the door."""

from functools import partial
from typing import NamedTuple

from d6bridge.table.people import Actor
from d6bridge.table.views.status import awaited_players
from d6bridge.web.presence import Presence
from d6bridge.web.regions.pages import Page
from d6bridge.web.render import RenderMemo, render
from d6bridge.web.security.access import Access
from d6bridge.web.security.devices import Devices


class Person(NamedTuple):
    name: str
    connected: bool
    awaited: bool


class Caller(NamedTuple):
    number: int
    name: str
    connected: bool


class PeopleRegions:
    def __init__(self, access: Access, devices: Devices, presence: Presence) -> None:
        self.table = access.table
        self.access = access
        self.devices = devices
        self.presence = presence
        self._memo = RenderMemo()

    def regions(self, actor: Actor) -> Page:
        access, gm, is_player = self.access, actor.is_gamemaster, bool(actor.id) and not actor.is_gamemaster

        sharing = (access.keys, access.home_urls, access.public_url, access.tunnel.is_running)
        key = (gm, is_player, self.table.game and self.table.game.side_of(actor.id))
        state = (self.table.lobby.version, self.presence.connected)
        people = self._memo.get(key, state, partial(self._people, actor))
        return {
            "invite": self._memo.get(("invite", gm), sharing, partial(self._invite, gm)),
            "people": self._memo.render("door/people", key, people=people, is_player=is_player) if people else "",
        }

    def _invite(self, gm: bool) -> str:
        access = self.access
        where = {"urls": access.join_urls, "address": access.url("/"), "public": bool(access.public_url)}
        return render("door/invite", gm=gm, code=access.join_code, tunnelled=access.tunnel.is_running, **where)

    def door(self, actor: Actor, token: str) -> Page:
        """What must be seen on whichever page is open."""
        callers = {
            token: Caller(knock.number, self.table.name_of(knock.player), knock.player in self.presence.connected)
            for token, knock in self.devices.knocks.items()
        }
        if actor.is_gamemaster:
            trouble = self.access.tunnel.trouble
            return {
                "door": self._memo.render(
                    "door/notices", actor, own=None, knocks=[*callers.values()], tunnel_trouble=trouble
                )
            }
        own = callers.get(token)
        return {"door": render("door/notices", own=own, knocks=(), tunnel_trouble="") if own else ""}

    def _people(self, actor: Actor) -> list[Person]:
        awaited = awaited_players(self.table.game, actor) if self.table.game else ()
        players = self.table.lobby.players.items()
        return sorted(Person(name, id in self.presence.connected, id in awaited) for id, name in players)
