"""The main flows in an ordinary Firefox.

Selenium drives it, because Playwright opens each context with a BiDi command that Firefox ESR does not have.
"""

import os
import shutil

import pytest
from selenium.common import StaleElementReferenceException, TimeoutException
from selenium.webdriver import Firefox, FirefoxOptions, FirefoxService, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

OFFLINE = {
    "app.normandy.enabled": False,
    "browser.region.network.url": "",
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "browser.topsites.contile.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.blocklist.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disablePrefetch": True,
    "network.prefetch-next": False,
    "network.trr.mode": 5,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
}
"""The preferences that turn off Firefox's background networking."""
TITLES = "#events h3 a"
FIRST_COLUMN = "tbody td:first-child"


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="module")
def browser(downloads):
    program, driver = shutil.which("firefox-esr") or shutil.which("firefox"), shutil.which("geckodriver")
    if not (program and driver):
        pytest.skip("no browser: install Firefox and geckodriver")
    options = FirefoxOptions()
    options.binary_location = program
    options.add_argument("--headless")
    for name, value in (OFFLINE | {"browser.download.folderList": 2, "browser.download.dir": str(downloads)}).items():
        options.set_preference(name, value)
    # A release of Firefox obeys `services.settings.server` only with the last variable.
    environment = {**os.environ, "TZ": "Asia/Tokyo", "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}
    with Firefox(options, FirefoxService(driver, env=environment)) as firefox:
        firefox.implicitly_wait(5)
        yield firefox


def find(browser, selector):
    return browser.find_element(By.CSS_SELECTOR, selector)


def visible_texts(browser, selector):
    return [element.text for element in browser.find_elements(By.CSS_SELECTOR, selector) if element.is_displayed()]


def expect_texts(browser, selector, texts):
    wait = WebDriverWait(browser, 20, 0.1, [StaleElementReferenceException])
    try:
        wait.until(lambda _: visible_texts(browser, selector) == texts)
    except TimeoutException:
        assert visible_texts(browser, selector) == texts


def type_query(browser, address, *keys):
    browser.get(f"{address}query")
    box = find(browser, "textarea")
    box.clear()
    box.send_keys(*keys)
    return box


def test_search_a_filter_and_back(browser, address, quill):
    browser.get(address)
    everything = visible_texts(browser, TITLES)
    find(browser, "[name=open]").send_keys(Keys.SPACE)
    expect_texts(browser, TITLES, [f"QUILL {quill[-4:]}"])
    browser.back()
    expect_texts(browser, TITLES, everything)
    assert not find(browser, "[name=open]").is_selected()
    find(browser, "[type=search]").send_keys("norway", Keys.ENTER)
    expect_texts(browser, TITLES, ["NIB 2020"])


def test_the_static_site_searches(browser, published, tmp_path):
    published("export", "--site", tmp_path)
    browser.get((tmp_path / "index.html").as_uri())
    find(browser, "[type=search]").send_keys("oslo")
    expect_texts(browser, TITLES, ["NIB 2020"])


def test_a_deadline_has_the_readers_time_and_its_quote(browser, address, quill):
    browser.get(address + quill)
    assert "your time: 20 Apr, 20:59" in find(browser, "#deadlines li").text
    assert not find(browser, "#deadlines mark").is_displayed()
    find(browser, "#deadlines .quote summary").send_keys(Keys.ENTER)
    assert "19 April" in " ".join(visible_texts(browser, "#deadlines mark"))


def test_a_stored_query_runs_and_downloads_with_its_parameter(browser, address, downloads):
    browser.get(f"{address}query?example=by-country")
    find(browser, "[name=country]").send_keys("NO", Keys.ENTER)
    expect_texts(browser, FIRST_COLUMN, ["NIB"])
    find(browser, "[value=csv]").click()
    file = downloads / "by-country-no.csv"
    assert "\nNIB," in WebDriverWait(browser, 20, 0.1, [FileNotFoundError]).until(lambda _: file.read_text())


def test_a_term_is_completed_and_an_error_is_marked(browser, address):
    box = type_query(browser, address, "SELECT * { [] sci:acro", Keys.ENTER, " ?a }\nORDER BYY ?a")
    assert box.get_property("value") == "SELECT * { [] sci:acronym ?a }\nORDER BYY ?a"
    box.send_keys(Keys.CONTROL, Keys.ENTER)
    expect_texts(browser, "mark", ["2", "BYY"])


def test_a_result_is_charted_sorted_and_shared(browser, address):
    type_query(browser, address, "SELECT ?a ?n { VALUES (?a ?n) { ('pear' 10) ('fig' 5) } }")
    find(browser, "#share").click()
    browser.get(find(browser, "#shared input").get_property("value"))
    pear, fig = (bar.rect["width"] for bar in browser.find_elements(By.CSS_SELECTOR, ".chart rect"))
    assert pear / fig == pytest.approx(2, abs=0.05)
    find(browser, "th:last-child button").click()
    expect_texts(browser, FIRST_COLUMN, ["fig", "pear"])
