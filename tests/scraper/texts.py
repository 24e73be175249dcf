FERRY_REPORT = (
    "The island ferry returned to service on Monday, three weeks after a storm tore the landing stage from its piles"
    " and left some four hundred residents to depend on private boats for their post, food and medicine.\n\n"
    "Engineers worked through two weekends to drive new piles into the harbour bed. The harbour master said that the"
    " new stage stands half a metre higher than the old one, and should ride out a storm of the same strength.\n\n"
    "The first crossing left at seven in the morning with sixty passengers on board, most of them pupils who had been"
    " taught at home since the storm. The company will honour season tickets for an extra month."
)

UNRELATED_REPORTS = {
    "Harbour board votes to rebuild north pier": (
        "The harbour board voted on Monday to rebuild the north pier. Engineers found that its timber piles had rotted."
    ),
    "Orchestra moves into the old dairy": (
        "The town orchestra has a new home in the old dairy. Volunteers laid a wooden floor over the summer."
    ),
    "Bakery wins county bread prize": (
        "A family bakery has won the county's prize for bread. The judges praised its dark rye loaf."
    ),
    "School roof repaired after gale": (
        "Pupils are back at school now that its roof has been repaired. A gale lifted forty slates in March."
    ),
}
