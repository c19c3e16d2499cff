"""The HTML report and the profile in a real browser."""
import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

from bench.tests.command import weft
from cli.tests.client import HOT_PROGRAM
from cli.tests.test_report import AWKWARD

OFFLINE = ["--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
           "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND"]


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    # Chromium's sandbox refuses to start as root.
    for argument in ["--headless", "--disable-gpu", *OFFLINE, *(["--no-sandbox"] if os.geteuid() == 0 else [])]:
        options.add_argument(argument)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as driver:
        yield driver


@pytest.fixture(params=[1400, 360], ids=["wide", "narrow"])
def page(request, browser, saved, tmp_path):
    weft("report", saved, "--html", "report.html")
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride",
                            {"width": request.param, "height": 800, "deviceScaleFactor": 1, "mobile": False})
    browser.get((tmp_path / "report.html").as_uri())
    return browser


def test_the_page_stands_alone_and_fits(page):
    assert page.get_log("browser") == []
    assert page.execute_script("return performance.getEntriesByType('resource').length") == 0
    assert page.execute_script("const root = document.documentElement; return root.scrollWidth <= root.clientWidth")


def test_the_verdict_comes_first_and_names_stay_text(page):
    sections = page.find_elements(By.TAG_NAME, "section")
    assert sections[0].text.startswith("Weft (loop) is 1.00x as fast as the best peer")
    assert AWKWARD in [heading.text for heading in page.find_elements(By.TAG_NAME, "h3")]
    assert page.find_elements(By.TAG_NAME, "img") == []
    assert "Imaginary CPU" in sections[-1].text and "Peer, driver 1" in sections[-1].text


def test_the_charts_draw_the_figures(page):
    verdict, first, _, sweep = page.execute_script("""
        return [...document.querySelectorAll("canvas")].map(Chart.getChart).map((chart) => ({
          axis: chart.getDatasetMeta(0).vScale.type,
          labels: chart.data.labels,
          values: chart.data.datasets.map((dataset) => dataset.data),
          ends: chart.getDatasetMeta(0).data.map((bar) => bar.x),
          width: chart.chartArea.width,
        }))""")
    assert first["values"] == [[None, 0.002, 0.004, 0.016]]
    _, two, four, sixteen = first["ends"]
    assert four > two and sixteen - four == pytest.approx(2 * (four - two), abs=1)
    assert sweep["values"][-1] == [0.001, None]
    assert dict(zip(verdict["labels"], verdict["values"][0])) == pytest.approx(
        {"Weft (loop)": 1, "best peer": 1, "pocl": 1 / 2, "intel": 1 / 4, "Weft (thread)": 1 / 125})
    assert [chart["axis"] for chart in [verdict, first, sweep]] == ["linear", "logarithmic", "logarithmic"]
    assert all(chart["width"] > 120 for chart in [verdict, first, sweep])


def test_the_profile_shows_source_as_text_and_a_timeline(browser, tmp_path):
    weft("profile", "--html", "profile.html", "--", *HOT_PROGRAM)
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride",
                            {"width": 360, "height": 800, "deviceScaleFactor": 1, "mobile": False})
    browser.get((tmp_path / "profile.html").as_uri())
    test_the_page_stands_alone_and_fits(browser)
    assert browser.find_elements(By.TAG_NAME, "img") == []
    [hot] = [row.text for row in browser.find_elements(By.CSS_SELECTOR, ".source tr") if "Try:" in row.text]
    assert "at = next[at];  // </code><img src=x> & so on" in hot and "gather" in hot
    assert browser.find_element(By.CSS_SELECTOR, ".track.kernel i").size["height"] > 0
