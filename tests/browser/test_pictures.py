"""Giving pictures, in a real browser."""

from io import BytesIO

from PIL import Image
from playwright.sync_api import expect


def chosen(clear_margin):
    image = Image.new("RGBA", (90, 90))
    image.paste("orange", (clear_margin, 0, 90 - clear_margin, 90))
    image.putpixel((clear_margin, 0), (0, 0, 0, 255))
    image.paste((0, 0, 0, 0), (clear_margin, 0, 2 * clear_margin, 30))
    image.save(file := BytesIO(), "PNG")
    return {"name": "mine.png", "mimeType": "image/png", "buffer": file.getvalue()}


def test_pictures_given_in_the_library_and_the_builder_reach_the_tv(server, visit):
    server.gamemaster().do("start_battle", scenario="Duel", seed=1)
    tv, gm = visit(f"{server.url}/tv"), visit(server.gamemaster_link)
    gm.page.goto(f"{server.url}/gm/edit?kind=ship&name=Meridian+cruiser")
    gm.page.get_by_label("Cost").fill("77")
    gm.page.get_by_label("Picture: PNG").set_input_files(chosen(20))
    gm.button("Turn it, until the bow points up").click()
    gm.tap("Save")
    expect(tv.page.locator("#plot defs image")).to_have_attribute("transform", "rotate(90)")
    expect(gm.page.get_by_label("Cost")).to_have_value("77")

    gm.page.goto(f"{server.url}/gm/build?name=Duel")
    gm.page.get_by_text("Title and briefing").click()
    gm.page.get_by_label("Backdrop: PNG").set_input_files(chosen(0))
    expect(tv.page.locator("#plot .backdrop")).to_be_visible()
    gm.tap("Remove the backdrop")
    expect(tv.page.locator("#plot .backdrop")).to_have_count(0)
