from axe_playwright_python.sync_playwright import Axe

DESKTOP, PHONE = {"width": 1440, "height": 880}, {"width": 360, "height": 740}


def audit(page):
    """The open page has no axe-core violation and no sideways scroll: light on a desktop, dark on a phone."""
    for size, scheme in [(PHONE, "dark"), (DESKTOP, "light")]:
        page.set_viewport_size(size)
        page.emulate_media(color_scheme=scheme)
        results = Axe().run(page)
        assert results.violations_count == 0, f"{page.url} ({scheme})\n{results.generate_report()}"
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"], page.url
