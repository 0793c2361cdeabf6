"""Links to pages."""

from urllib.parse import urlencode


def link(path: str, **query: object) -> str:
    return f"{path}?{urlencode(query)}"


def entry_page(kind: str, name: str) -> str:
    if kind == "campaign":
        return "/gm/campaigns"
    if kind == "rules":
        return link("/gm/rule-set", name=name)
    return link("/gm/build", name=name) if kind == "scenario" else link("/gm/edit", kind=kind, name=name)
