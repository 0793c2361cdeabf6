"""The page on which a rule set is edited."""

from playwright.sync_api import expect


def test_edits_outlast_a_look_at_another_set_and_are_saved(visit, server):
    gm = visit(server.gamemaster_link)
    page = gm.page
    page.goto(f"{server.url}/gm/rule-set?name=Full+game")
    page.get_by_label("Jamming").first.select_option(label="Off")
    page.get_by_label("Plotting a jump").fill("30")
    page.get_by_role("link", name="Lean game").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Lean game")
    page.get_by_role("link", name="Full game").click()
    gm.sees("What you had not saved is still here.")
    gm.tap("Save")
    saved = server.gamemaster().http.get("/gm/export", params={"kind": "rules", "name": "Full game"}).text
    assert "jump_plot = 30" in saved and '"jamming"' in saved
