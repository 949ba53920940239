"""Uses a report of fifty failures in headless Chromium, as a person would. `.ci/run browser` runs it.

If TESSERA_SCREENSHOTS names a folder, pictures of the page are left there.
"""

import os
import shlex

from end_to_end import Case, main
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

ROOMS = 48
ODD_NAME = "it's <b>&[odd]"
SPECKS = [(300, 200), (1500, 900)]


def room(size=(160, 90), x=0, sun=1, **keys):
    return {
        "image": {"width": size[0], "height": size[1], "background": "#234"},
        "camera": {"position": [2, 2, 4]},
        "lights": [{"name": "sun", "type": "directional", "direction": [-1, -2, -3], "intensity": sun}],
        "objects": [{"name": "crate", "mesh": "cube", "position": [x, 0, 0], "material": {"color": "#c84"}}],
        **keys,
    }


class ReportInBrowser(Case):
    def setUp(self):
        super().setUp()
        edited = {f"room {n:02}": room(sun=0.5) if n % 4 == 0 else room(x=n / 50) for n in range(ROOMS)}
        specks = [{"name": f"speck {x}", "rect": [x, y, 1, 1]} for x, y in SPECKS]
        edited |= {ODD_NAME: room(x=1), "specks": room((1920, 1080), sprites=specks), "resized": room((120, 100)),
                   "picked": room(test={"picks": [{"pixel": [40, 30], "object": "crate"}]}), "same": room()}
        for name in edited:
            self.write(f"scenes/{name}.json", room((1920, 1080)) if name == "specks" else room())
        self.tessera("test", "scenes", "--golden", "golden", "--update")
        for name, scene in edited.items():
            self.write(f"scenes/{name}.json", scene)
        self.tessera("test", "scenes", "--golden", "golden", "--report", "report", expect=1)

        options = webdriver.ChromeOptions()
        # Its sandbox refuses root, which a container runs as. The page is the project's own.
        for flag in "--headless=new", "--no-sandbox", "--disable-dev-shm-usage", "--disable-background-networking":
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "WARNING"})
        self.browser = webdriver.Chrome(service=Service("/usr/bin/chromedriver"), options=options)
        self.addCleanup(self.browser.quit)

    def open(self, width=1280, height=900):
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        self.browser.get((self.folder / "report/index.html").as_uri())

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def each(self, selector, expression="e.textContent"):
        """The expression's value for each element `e` that is shown."""
        return self.browser.execute_script(
            f"return [...document.querySelectorAll(arguments[0])].filter(e => e.checkVisibility())"
            f".map(e => {expression})", selector)

    def press(self, *keys):
        webdriver.ActionChains(self.browser, duration=0).send_keys(*keys).perform()

    def go_to(self, name):
        link = self.browser.find_element(By.XPATH, f'//nav//span[.="{name}"]')
        self.browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", link)  # Clear of the toolbar.
        link.click()
        self.assert_at(name)
        loaded = "e.complete && e.naturalWidth > 0"
        WebDriverWait(self.browser, 60).until(lambda _: all(self.each(".scene.current img", loaded)))

    def assert_at(self, name):
        self.assertEqual(self.each(".scene.current h2 .name"), [name])
        (top,) = self.each(".scene.current", "e.getBoundingClientRect().top")
        self.assertTrue(self.find("#toolbar").size["height"] <= top < 400, top)

    def photograph(self, name):
        if folder := os.environ.get("TESSERA_SCREENSHOTS"):
            self.browser.save_screenshot(f"{folder}/{name}.png")

    def check_the_summary_leads_to_each_card(self):
        self.photograph("summary")
        rows = self.each("#summary a", "[...e.children].map(part => part.textContent)")
        self.assertEqual(len(rows), ROOMS + 4)
        self.assertIn(["failed", "room 00", 'light "sun" changed: intensity 1 -> 0.5'], rows)
        targets = self.each("#summary a", "document.getElementById(e.hash.slice(1)).querySelector('.name').textContent")
        self.assertEqual(targets, [name for _, name, _ in rows])
        self.go_to(ODD_NAME)
        self.assertLessEqual({"Different pixels", "Area", "PSNR", "SSIM"}, set(self.each(".scene.current dt")))

    def check_the_filter_and_the_keys(self):
        self.press("/", "SUN")
        dimmed = [f"room {n:02}" for n in range(0, ROOMS, 4)]
        self.assertEqual((self.each("#summary .name"), self.each(".scene .name")), (dimmed, dimmed))
        for key, index in (Keys.ENTER, 0), ("j", 1), ("j", 2), ("k", 1):
            self.press(key)
            self.assert_at(dimmed[index])
        self.find("#next").click()
        self.assert_at(dimmed[2])

    def check_cards_keep_their_height_as_pictures_load(self):
        self.each(".scene img", "(e.dataset.source = e.src, e.removeAttribute('src'))")
        heights = self.each(".scene", "e.offsetHeight")
        self.each(".scene img", "(e.loading = 'eager', e.src = e.dataset.source, 0)")
        self.browser.execute_script("return Promise.all([...inspectors.values()].map(each => each.load()))")
        self.assertTrue(all(self.each(".scene img", "e.naturalWidth")))
        self.assertEqual(self.each(".scene", "e.offsetHeight"), heights)

    def check_single_pixels_are_outlined_and_visited(self):
        self.go_to("specks")
        widths = self.each(".scene.current .actual .region", "parseFloat(getComputedStyle(e, '::before').width)")
        self.assertEqual([width >= 8 for width in widths], [True, True])
        places = [f"x {x}, y {y}" for x, y in SPECKS]
        self.assertEqual(self.each(".scene.current .place"), places[:1])
        self.press("d")
        self.assertEqual(self.each(".scene.current .place"), places[1:])
        colors = ["R 34 G 51 B 68 A 255", "R 255 G 255 B 255 A 255"]
        readouts = ".scene.current .lens output", "e.textContent.replaceAll('\\u00a0', ' ')"
        WebDriverWait(self.browser, 60).until(lambda _: self.each(*readouts)[:2] == colors)
        self.photograph("specks")
        self.find(".scene.current .forward").click()
        self.assertEqual(self.each(".scene.current .place"), places[:1])

    def check_a_failed_pick_is_marked(self):
        self.go_to("picked")
        frame, mark = (self.find(f".scene.current .actual .{name}").rect for name in ("frame", "missed"))
        place = [round((mark[axis] - frame[axis]) * 160 / frame["width"]) for axis in "xy"]
        self.assertEqual(place, [40, 30])
        self.photograph("pick")

    def check_the_keyboard_moves_the_slider(self):
        self.go_to("room 30")
        self.press(Keys.TAB * 2, Keys.ARROW_RIGHT * 10)  # The tick box comes first.
        self.assertEqual(self.each(".scene.current .over", "getComputedStyle(e).clipPath"), ["inset(0px 0px 0px 60%)"])

    def check_a_phone_needs_no_scrolling_sideways(self):
        self.open(375, 740)
        self.photograph("phone summary")
        self.go_to("room 30")
        self.press("x")
        self.photograph("phone card")
        self.assertLessEqual(self.browser.execute_script("return document.documentElement.scrollWidth"), 375)
        self.assertLessEqual(max(self.each("button, input, .frame", "e.getBoundingClientRect().right")), 375)
        self.assertGreater(min(self.each(".frame", "e.offsetWidth")), 280)

    def check_ticks_build_one_command(self):
        for name in ODD_NAME, "room 01", "room 02":
            self.go_to(name)
            self.find(".scene.current .tick input").click()
        self.press("x")
        self.photograph("ticked")
        self.assertIn("in the folder that the tests were run from", self.find("#ticked").text)
        before = self.files("golden")
        self.tessera(*shlex.split(self.find("#ticked code").text)[1:])
        written = {name for name, data in self.files("golden").items() if data != before[name]}
        self.assertEqual(written, {f"{ODD_NAME}.png", "room 01.png"})

    # The checks share one report and one browser, which take longer to make than to use.
    def test_the_page(self):
        for name in (name for name in dir(self) if name.startswith("check_")):
            with self.subTest(name):
                self.open()
                getattr(self, name)()
                self.assertEqual(self.browser.get_log("browser"), [])


if __name__ == "__main__":
    main()
