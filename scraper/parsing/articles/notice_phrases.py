"""What consent walls, paywalls and error pages say, in the main languages of news.

A notice that is the same for every link is recognised in any language by `scraper/crawling/repeated_pages.py`. These
phrases are for a page that is seen alone, and for a paywall stub, which opens with its own article's first lines.
"""

import re

# Matches the start of an instruction to the reader. A report such as "Readers must register to continue" has none.
OPENING = r"(?:^\W*|[.!?…:,\]] ?|\b(?:please|or|you (?:must|need to|have to)) )"


def _phrases(*alternatives: str) -> re.Pattern[str]:
    """Patterns are in lower case, and so must the text be: ignoring case is several times slower."""
    return re.compile("|".join(alternatives))


# Quotations are ignored when matching, because an article may quote such a notice.
QUOTATION = re.compile(r'"[^"]{0,400}"|“[^”]{0,400}”|„[^“]{0,400}“|«[^»]{0,400}»')
CONSENT_SUBJECT = _phrases(
    r"cookie|tracking tech",
    r"personali[sz]ed (?:ads|advertising|content)",
    r"privacy (?:settings|choices|policy|preferences)|legitimate interest|personal data|your consent|your privacy",
    r"(?:store|access) information on (?:a|your) device",
    r"einwilligung|consentement|consentimiento|consenso",
)
CONSENT_WORDING = _phrases(
    r"\b(?:we|our partners|this (?:web)?site)\b.{0,60}\b(?:uses?|stores?|process|value|need|care|respect)\b",
    r"\bby (?:clicking|continuing|using)",
    r"\b(?:accept|reject) (?:all|our|cookies)|\byou (?:can|may|agree|consent|choose)\b",
    r"\b(?:wir|unsere partner|nous|nos partenaires|utilizamos|usamos|nuestros socios|utilizziamo|nostri partner)\b",
    r"este sit(?:io|e)|questo sito|ce site|diese (?:web)?seite|diese website",
)
CONSENT_TITLE = _phrases(
    r"before you continue(?: to \S+)?|we value your privacy|your privacy(?: choices| matters)?",
    r"(?:cookie|privacy) (?:consent|settings|notice|preferences)|consent",
)
PAYWALL = _phrases(
    rf"{OPENING}(?:subscribe|sign in|sign up|(?:be )?log(?:ged)? ?in|register|become a \w+|join|upgrade"
    r"|create (?:an?|your) (?:free )?account|start (?:a|your) (?:free )?trial)\b[^.]{0,50}\bto "
    r"(?:continue(?! the (?:discussion|conversation))|keep reading|read on|unlock(?! the (?!full|rest|article|story))"
    r"|(?:read|access|view|see) (?:this(?! and)|the (?:full|rest|whole)))",
    r"\bwant to (?:read more|keep reading|continue reading)\?|^subscribers only\b",
    r"\bto (?:continue|keep|read (?:the (?:full|rest)|this))\b[^.]{0,50}\b(?:subscri|sign in|log ?in|register)",
    r"\b(?:continue|keep) reading (?:with|by subscribing|for (?:just|only))|\bunlock this (?:article|story)",
    r"\bthis (?:\w+ )?(?:article|story|content|post) is\b[^.]{0,40}\b(?:subscribers|members)\b",
    r"\byou(?:.ve| have) (?:reached|used|read)\b[^.]{0,40}\b(?:limit|free (?:articles|stories))",
    r"\bsubscription (?:is )?required|\byou (?:must be|need) a subscri\w++(?! to (?:comment|post))",
    r"\bsubscriber.only (?:article|story|content)",
    r"(?:jetzt|um|und) weiter(?:zu)?lesen|weiterlesen mit|nur für abonnenten|exklusiv für abonnenten",
    r"réservée? aux abonnés|abonnez-vous pour|il vous reste [\d.,]+ ?% de",
    r"exclusivo para (?:suscriptores|assinantes)|suscríbete para|para seguir leyendo|assine para|para continuar lendo",
    r"riservato agli abbonati|abbonati per|alleen voor abonnees|только для подписчиков",
    r"för att läsa vidare|for at læse videre|for å lese videre|om verder te lezen|aby czytać dalej",
    r"有料会員限定|会員限定記事|订阅后继续阅读",
)
OFFER = _phrases(
    r"already (?:an? (?:\w+ )?(?:subscriber|member)|subscribed)\?",
    r"bereits abonnent\w*\?|déjà abonnée? ?\?",
    r"^subscribe\b.{0,80}\b(?:unlimited|full) (?:digital )?access",
)
ERROR_TITLE = _phrases(
    r"(?:(?:oops|sorry|http|error|fehler|erreur|erro|errore|[45]\d\d)\W*)*"
    r"(?:error|[45]\d\d|(?:(?:the |this )?(?:page|article|story|file|content) )?(?:was |is )?"
    r"(?:not found|unavailable|not available|no longer available|(?:can.?t|cannot|could not) be found)"
    r"|gone|nothing (?:here|found)|we (?:can.?t|could ?n.t) find th\w+ page|this page isn.t available"
    r"|access to this page has been denied|error establishing a database connection|welcome to nginx"
    r"|forbidden|access denied|unauthorized|bad gateway|gateway time-?out|too many requests|(?:internal )?server error"
    r"|service (?:temporarily )?unavailable|something went wrong|(?:site )?(?:down for |under |scheduled )?maintenance"
    r"|(?:we.ll )?be (?:right )?back(?: soon| shortly)?|back (?:soon|shortly)"
    r"|just a moment|attention required|are you a (?:robot|human)"
    r"|security check|pardon our interruption|sign in|log ?in|subscribe(?: to read)?"
    r"|seite nicht gefunden|zugriff verweigert"
    r"|page (?:introuvable|non trouvée)|página no encontrada|página não encontrada|pagina non trovata"
    r"|pagina niet gevonden|страница не найдена|ページが見つかりません|页面不存在|页面未找到)"
)
ERROR = _phrases(
    r"\b(?:page|article|story|content) (?:that )?you(?:.re| are| were| have)? (?:looking for|requested|trying to)",
    r"\b(?:requested (?:url|page|resource)|this (?:page|article|story))\b[^.]{0,40}\b(?:not (?:be )?found|not exist"
    r"|doesn.t exist|no longer (?:available|exists)|been removed|expired)",
    r"\bwe (?:can.?t|cannot|could ?n.t|could not) find (?:(?:that|the|this) page|what you)",
    r"\b(?:that|this) page (?:can.?t|cannot|could not) be found|^an? (?:unexpected |internal )?error (?:has )?occurred",
    r"\b(?:our|this) (?:web)?site is (?:currently |temporarily )+(?:unavailable|down|offline)|\bcomplete the captcha",
    rf"{OPENING}something went wrong|^rate limit exceeded|\bthis domain (?:is for sale|has expired)",
    rf"{OPENING}(?:enable|turn on) (?:javascript|js|cookies)\b(?! to (?:watch|play|listen))",
    r"\bjavascript is (?:disabled|required|not)",
    r"\b(?:verify(?:ing)?|confirm|prove) (?:that )?you(?:.re| are) (?:a |not a )?(?:human|robot)",
    r"\bchecking your browser",
    r"\byou (?:don.t|do not) have permission|\byou have been blocked|\bunusual (?:traffic|activity) from your",
    r"\b(?:not |un)available in (?:your (?:region|country|location)|most european countries)",
    r"\b(?:disable|turn off) your ad.?block",
    r"\bwe(?:.re| are) (?:currently )?(?:performing|undergoing|doing|down for)[^.]{0,20} maintenance",
    r"(?:^|[.!] )please (?:try again|check back|come back) (?:later|soon|shortly|in )(?! for)",
    r"seite[^.]{0,40} (?:nicht gefunden|existiert nicht)|page (?:que vous (?:re)?cherchez|demandée)",
    r"página que (?:busca|procura)",
)
