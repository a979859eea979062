"""Finding things in the dashboard, in a browser."""


def rows(page):
    return page.locator(".listing tbody th a")


def shown(page, selector):
    return page.locator(f"main > div:not([hidden]) {selector}")
