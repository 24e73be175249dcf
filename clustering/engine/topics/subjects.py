"""The broad subjects that topics are grouped under, and the words that suggest each."""

from typing import NamedTuple


class Subject(NamedTuple):
    label: str
    words: str


OTHER = "other"

SUBJECTS = {
    "conflict": Subject(
        "War and conflict",
        """war military army troops soldiers forces militants rebels insurgents jihadists airstrike missile rocket
        drone bomb bombing bomber offensive ceasefire clashes shelling artillery ambush gunmen terrorist militia
        fighters civilians attack separatists navy battle invasion frontline raid hostages""",
    ),
    "politics": Subject(
        "Politics and elections",
        """election vote voters ballot candidate campaign parliament parliamentary senate senator congress party
        coalition opposition cabinet resigns resignation referendum presidential legislation lawmakers governor mayor
        council democrats republicans constitution impeachment poll primary sworn government minister bill""",
    ),
    "world": Subject(
        "International relations",
        """diplomatic diplomats ambassador embassy sanctions treaty summit bilateral foreign relations envoy expels
        ties negotiations accord alliance nato sovereignty territorial migrants refugees asylum immigration border""",
    ),
    "protest": Subject(
        "Protests and strikes",
        """protest protesters demonstration demonstrators rally riot unrest activists curfew crackdown picket
        walkout strike union boycott marchers""",
    ),
    "crime": Subject(
        "Crime and courts",
        """police arrested charged court judge trial sentenced prison jail murder homicide shooting shot stabbing
        suspect prosecutors guilty convicted lawsuit fraud corruption indicted jury robbery sheriff deputies detectives
        theft smuggling trafficking verdict gun attorney""",
    ),
    "disaster": Subject(
        "Disasters and accidents",
        """earthquake quake magnitude tsunami aftershock flood landslide wildfire fire blaze firefighters hurricane
        typhoon cyclone tornado storm landfall volcano eruption crash collision derails capsizes sinks collapse
        rescue evacuation avalanche accident explosion missing""",
    ),
    "business": Subject(
        "Business and economy",
        """economy economic company shares stocks market investors profit revenue earnings bank inflation prices
        bankruptcy merger acquisition acquire billion tariffs trade exports jobs unemployment layoffs factory
        retailer sales tax budget debt currency business customers recession""",
    ),
    "health": Subject(
        "Health",
        """health virus vaccine disease outbreak pandemic epidemic infection patients doctors nurses medical cancer
        flu influenza coronavirus covid ebola drug treatment clinic medicine hospital symptoms""",
    ),
    "environment": Subject(
        "Climate and environment",
        """climate emissions carbon pollution environmental drought reservoir wildlife species conservation
        renewable solar forest deforestation warming spill endangered weather rainfall farmers harvest irrigation""",
    ),
    "science": Subject(
        "Science and technology",
        """scientists researchers study discovery space nasa spacecraft orbit satellite astronauts astronomers
        planet mars moon telescope fossil archaeologists software internet app smartphone technology computer
        hackers cyberattack ransomware data robot chip users google microsoft""",
    ),
    "culture": Subject(
        "Culture and society",
        """film movie actor actress singer music album concert festival museum artist novel author theatre theater
        television awards celebrity episode church pope religious school students teachers university library""",
    ),
    "sport": Subject(
        "Sport",
        """football soccer basketball baseball cricket tennis golf rugby hockey olympic championship tournament league
        cup coach match striker playoffs medal athletes stadium champion finals scored quarterback marathon""",
    ),
    OTHER: Subject("Other news", ""),
}
