import json
import re
import stat

import pytest
from playwright.sync_api import expect

from heartline import Companion
from heartline.server.app import STATIC
from heartline.server.keys import Keys
from heartline.settings import load_settings
from tests.endpoint import MockEndpoint
from tests.fakes import FakeEmbeddings, fake_companion, states
from tests.server.running import running
from tests.web.steps import press, send, shows, talked

VIEWS = ("chat", "diary", "you", "mood", "characters", "settings")
PHONE = {"viewport": {"width": 340, "height": 700}, "is_mobile": True, "has_touch": True}


def test_the_first_run_connects_and_tests_a_model_without_touching_a_file(page, home):
    opened = []

    def reopen():
        opened.append(Companion("wren", embeddings=FakeEmbeddings()))
        return opened[-1]

    with MockEndpoint("Hello there.", key="sk-right") as endpoint, running(reopen(), reopen=reopen) as url:
        page.goto(url)
        page.get_by_label("Address").fill(endpoint.url)
        page.get_by_label("Model name").fill("mock")
        page.get_by_label("API key").fill("sk-wrong")
        press(page, "Test")
        expect(page.get_by_role("alert")).to_contain_text("refused the API key")
        page.get_by_label("API key").fill("sk-right")
        press(page, "Test")
        expect(page.locator(".status")).to_contain_text("Hello there")
        assert not (home / "settings.yaml").exists()

        press(page, "Save and begin")
        send(page, "Evening")
        shows(page, "Evening", "Hello there.")
        page.get_by_role("link", name="Settings").click()
        expect(page.get_by_placeholder("Stored. Leave empty")).to_have_value("")
    opened[-1].close()
    assert stat.S_IMODE((home / "settings.yaml").stat().st_mode) == 0o600


def test_the_first_run_can_choose_the_local_model_and_is_not_shown_again(page):
    with fake_companion() as her, fake_companion() as next_, running(her, reopen=lambda: next_) as url:
        page.goto(url)
        page.get_by_label("On this computer").check()
        press(page, "Save and begin")
        expect(page.locator(".greeting")).to_be_visible()
        page.reload()
        expect(page.locator(".greeting")).to_be_visible()
    assert load_settings().base_url is None


def test_settings_say_when_the_environment_overrides_them(page, url, monkeypatch):
    monkeypatch.setenv("HEARTLINE_MODEL", "from-outside")
    page.goto(f"{url}/#/wren/settings")
    expect(page.locator(".notice")).to_contain_text("HEARTLINE_MODEL")


def test_a_locked_server_asks_for_a_key_and_shows_only_that_users_things(page, her, url, home):
    her.chat("Only the owner said this")
    her.chat("Ann said this", user="ann")
    key, secret = Keys(home).add("user", "ann")
    page.goto(url)
    page.get_by_label("Access key").fill("wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("That key is wrong")
    page.get_by_label("Access key").fill(f" {secret} ")
    page.keyboard.press("Enter")
    shows(page, "Ann said this", "Mm, I see.")
    expect(page.locator(".presence img")).to_be_visible()
    assert secret not in page.evaluate("JSON.stringify(localStorage)")
    page.get_by_role("link", name="Settings").click()
    expect(page.get_by_text("owner can change the model")).to_be_visible()

    Keys(home).revoke(key.id)
    page.get_by_role("link", name="Diary").click()
    expect(page.get_by_label("Access key")).to_be_visible()


def test_characters_are_switched_made_and_edited(page, her, url):
    talked(her, "For Wren alone")
    page.goto(f"{url}/#/wren/characters")
    press(page, "New character")
    page.get_by_role("dialog").get_by_label("Name").fill("Mo Li")
    press(page, "Create")
    page.get_by_label("Greeting").fill("{{char}} here.")
    page.get_by_label("Personality").fill("Fond of eels.")
    press(page, "Save")
    page.get_by_role("link", name="Talk to Mo Li").click()
    expect(page.locator(".greeting .voice")).to_have_text("Mo Li here.")
    send(page, "Hello")
    shows(page, "Hello", "Mm, I see.")
    assert "Fond of eels." in her.model.prompt
    page.goto(url)
    expect(page).to_have_title("Mo Li")


def test_a_dropped_card_and_a_chosen_log_are_previewed_then_imported(page, her, url):
    card = {"spec": "chara_card_v2", "data": {"name": "Ida", "description": "A diver.", "first_mes": "Ahoy."}}
    page.goto(f"{url}/#/wren/characters")
    dropped = page.evaluate_handle(
        "text => { const it = new DataTransfer(); it.items.add(new File([text], 'ida.json')); return it }",
        json.dumps(card),
    )
    dialog = page.get_by_role("dialog")
    page.locator(".drop").dispatch_event("drop", {"dataTransfer": dropped})
    expect(dialog).to_contain_text("This makes a new character")
    assert len(her.characters()) == 2
    press(dialog, "Import")
    expect(page.locator(".presence-name")).to_have_text("Ida")

    log = "time,role,text\r\n2024-05-06 20:00,user,我去潜水了\r\n".encode("gb18030")
    page.locator("[type=file]").set_input_files({"name": "log.csv", "mimeType": "text/csv", "buffer": log})
    expect(dialog.locator(".failure")).to_contain_text("log.csv")
    dialog.get_by_label("Encoding").select_option("gb18030")
    expect(dialog).to_contain_text("This goes to Ida")
    press(dialog, "Import")
    expect(page.locator(".entry .words")).to_have_text(["我去潜水了"])


@pytest.mark.parametrize(("locale", "device"), [("zh-CN", PHONE), ("en-US", PHONE), ("en-GB", {})])
def test_every_view_fits_its_screen_and_names_its_controls(new_page, her, url, locale, device):
    word = "lighthouse" * 12
    talked(her, f"I like {word}", word, days=1, reflection=states(f"Sam likes {word}", word))
    page = new_page(locale=locale, **device)
    devtools = page.context.new_cdp_session(page)
    for view in VIEWS:
        page.goto(f"{url}/#/wren/{view}")
        expect(page.locator(f"[data-view={view}]")).to_be_visible()
        expect(page.locator(".loading, .failure")).to_have_count(0)
        too_wide = "all => all.some(one => one.scrollWidth > one.clientWidth)"
        assert not page.locator("html, main, .transcript").evaluate_all(too_wide), view
        nodes = devtools.send("Accessibility.getFullAXTree")["nodes"]
        roles = ("button", "link", "textbox", "searchbox", "radio", "combobox", "image")
        controls = [node for node in nodes if not node["ignored"] and node["role"]["value"] in roles]
        assert controls and all(node["name"]["value"] for node in controls), view
    expect(page.get_by_role("heading", level=1)).to_have_text("设置" if locale == "zh-CN" else "Settings")


def test_a_phone_reaches_threads_and_a_messages_tools_by_tapping(new_page, her, url):
    talked(her, "The old thread", days=2, thread="old")
    talked(her, "The new thread")
    page = new_page(**PHONE)
    page.goto(url)
    page.get_by_role("button", name="Conversations").tap()
    page.get_by_role("dialog").get_by_role("link", name="The old thread").tap()
    shows(page, "The old thread", "Mm, I see.")
    page.locator(".bubble").tap()
    page.get_by_label("Edit this message").tap()
    page.locator(".editor textarea").fill("Changed")
    page.get_by_role("button", name="Send again").tap()
    shows(page, "Changed", "Mm, I see.")


def test_language_and_theme_are_chosen_and_kept(page, url):
    def paper():
        return page.evaluate("getComputedStyle(document.body).backgroundColor")

    page.goto(f"{url}/#/wren/settings")
    light = paper()
    page.get_by_label("Dark").check()
    page.get_by_label("中文").click()
    expect(page.get_by_label("中文")).to_be_focused()
    page.reload()
    expect(page.get_by_role("heading", level=1)).to_have_text("设置")
    assert paper() != light


def test_both_languages_have_every_wording_that_is_used():
    def keys(name):
        return set(re.findall(r"^  (\w+):", (STATIC / f"js/words/{name}.js").read_text("utf-8"), re.M))

    source = "".join(path.read_text("utf-8") for path in STATIC.rglob("*.js"))
    assert keys("zh") == keys("en") >= set(re.findall(r'\bt\("(\w+)"', source))
