from importlib.resources import files

from clustering.engine.text.places import known_places
from clustering.evaluation.geonames import extract_places


def test_the_shipped_places_are_those_of_the_locked_package():
    assert files("clustering.engine.text").joinpath("geonames.json").read_text().strip() == extract_places()


def test_cities_states_and_countries_are_known():
    places = {(place.name, place.country, place.state) for place in known_places()}
    assert {("Toledo", "US", "OH"), ("Ohio", "US", "OH"), ("Norway", "NO", "")} <= places
