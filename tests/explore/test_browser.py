"""The explorer in a real JupyterLab and Chromium. Runs if SMOOTHDAMP_BROWSER_TEST=1."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import time

import pytest

pytestmark = pytest.mark.skipif(
    os.environ.get("SMOOTHDAMP_BROWSER_TEST") != "1",
    reason="set SMOOTHDAMP_BROWSER_TEST=1; needs the browser extra, chromium and chromedriver",
)

PATIENCE = 90  # seconds


def until(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.1)
    return result


@contextlib.contextmanager
def jupyter_lab(folder):
    """The address of a notebook, on a server that keeps all its files in `folder`."""
    import nbformat

    cell = nbformat.v4.new_code_cell("import smoothdamp as sd\nsd.explore()")
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=[cell], metadata=kernel), folder / "a.ipynb")
    homes = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    options = [
        *("--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0"),
        "--LabApp.expose_app_in_browser=True",
        # These would reach for the internet.
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    server = subprocess.Popen(
        [sys.executable, "-m", "jupyterlab", *options],
        cwd=folder,
        env=os.environ | {name: str(folder / name) for name in homes},
    )

    def details():
        assert server.poll() is None, "JupyterLab did not start"
        with contextlib.suppress(StopIteration, ValueError):
            return json.loads(next(folder.glob("JUPYTER_RUNTIME_DIR/jpserver-*.json")).read_text())

    try:
        found = until(details, "JupyterLab")
        yield f"http://127.0.0.1:{found['port']}/lab/tree/a.ipynb?token={found['token']}"
    finally:
        server.terminate()
        server.wait(PATIENCE)


def chromium():
    from selenium import webdriver

    browser, driver = shutil.which("chromium"), shutil.which("chromedriver")
    assert browser, "install Chromium: apt-get install chromium"
    assert driver, "install its driver: apt-get install chromium-driver"
    options = webdriver.ChromeOptions()
    options.binary_location = browser
    # Chromium's sandbox refuses to start as root, which a container's user often is.
    for flag in ("headless", "no-sandbox", "disable-dev-shm-usage", "window-size=1400,1200"):
        options.add_argument(f"--{flag}")
    return webdriver.Chrome(options, webdriver.ChromeService(driver))


def find(page, path):
    return until(lambda: page.find_elements("xpath", path), path)[0]


def open_explorer(page, address):
    page.get(address)
    find(page, "//*[contains(text(), '| Idle')]")
    page.execute_script("jupyterapp.commands.execute('notebook:run-all-cells')")
    find(page, "//b[starts-with(., 'Stops')]")


def enter(page, label, text):
    from selenium.webdriver import Keys

    box = find(page, f"//div[.='{label}']/following-sibling::div//input")
    box.send_keys(Keys.CONTROL, "a", Keys.NULL, text, Keys.ENTER)


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    with jupyter_lab(tmp_path_factory.mktemp("lab")) as address, chromium() as page:
        open_explorer(page, address)
        yield page


def test_moving_delta_time_changes_the_stops_and_the_picture(page):
    assert find(page, "//b[starts-with(., 'Stops')]").text == "Stops: 42, 104"
    picture = find(page, "//img[contains(@class, 'widget-image')]")
    before = picture.get_attribute("src")
    enter(page, "Delta Time", "0.01667")
    assert find(page, "//b[.='Stops: 201']").is_displayed()
    assert picture.get_attribute("src") != before
    assert picture.get_property("naturalWidth") == 960


def test_nothing_scrolls_sideways(page):
    boxes = page.find_elements("xpath", "//div[contains(@class, 'widget-vbox')]")
    overflows = {box.get_property("scrollWidth") - box.get_property("clientWidth") for box in boxes}
    assert overflows == {0}


def test_a_dragged_slider_reaches_the_run(page):
    from selenium.webdriver import ActionChains

    handle = find(page, "//div[.='Smooth Time']/..//div[contains(@class, 'noUi-handle')]")
    drag = ActionChains(page, duration=20).click_and_hold(handle)
    for _ in range(30):
        drag.move_by_offset(5, 0)
    drag.release().perform()
    assert find(page, "//code[contains(., 'smooth_time=3.0')]").is_displayed()


def test_live_mode_keeps_drawing_by_itself(page):
    find(page, "//button[normalize-space()='Live']").click()
    up = find(page, "//button[normalize-space()='Up']")
    until(up.is_displayed, "live mode")
    up.click()
    picture = find(page, "(//img[contains(@class, 'widget-image')])[2]")
    seen = set()
    until(lambda: seen.add(picture.get_attribute("src")) or len(seen) > 10, "ten pictures")
    find(page, "//button[normalize-space()='Graph']").click()
    assert until(lambda: not up.is_displayed(), "the graph")
