"""Uses pages as a reader without JavaScript would."""

from urllib.parse import urljoin

from bs4 import BeautifulSoup


def follow(client, response, label):
    """Opens the page's first link with this text."""
    link = next(link for link in BeautifulSoup(response.text, "html.parser").select("a") if link.text == label)
    return client.get(urljoin(response.wsgi_request.get_full_path(), link["href"]))
