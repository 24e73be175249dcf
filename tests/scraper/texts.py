FERRY_REPORT = (
    "The island ferry returned to service on Monday, three weeks after a storm tore the landing stage from its piles"
    " and left some four hundred residents to depend on private boats for their post, food and medicine.\n\n"
    "Engineers worked through two weekends to drive new piles into the harbour bed. The harbour master said that the"
    " new stage stands half a metre higher than the old one, and should ride out a storm of the same strength.\n\n"
    "The first crossing left at seven in the morning with sixty passengers on board, most of them pupils who had been"
    " taught at home since the storm. The company will honour season tickets for an extra month."
)
