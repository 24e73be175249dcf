"""Recognise consent walls, paywall stubs and error pages by what they say to the reader."""

import re

from scraper.page_metadata import TITLE_SEPARATOR, PageMetadata

# Longer text than this is an article, even if a notice follows it.
LONGEST_STUB = 1500
LONGEST_LOCKED_TEASER = 800
NOTICE_SHARE = 0.4


def _phrases(*alternatives: str) -> re.Pattern[str]:
    """Patterns are in lower case, and so must the text be: ignoring case is several times slower."""
    return re.compile("|".join(alternatives))


# An article may quote such a notice.
QUOTATION = re.compile(r'"[^"]{0,400}"|“[^”]{0,400}”|„[^“]{0,400}“|«[^»]{0,400}»')
CONSENT_SUBJECT = _phrases(
    r"cookie|ciasteczk|piškot|çerez|eväste|куки|クッキー|쿠키|tracking|personali[sz]ed (?:ads|advertising|content)",
    r"privacy (?:settings|choices|policy|preferences)|legitimate interest|personal data|your consent|your privacy",
    r"einwilligung|consentement|consentimiento|consenso|toestemming|samtycke",
)
CONSENT_VOICE = _phrases(
    r"\b(?:we|our partners|this (?:web)?site)\b.{0,60}\b(?:uses?|store|process|value|need|care|respect)\b",
    r"\bby (?:clicking|continuing|using)|\b(?:accept|reject) (?:all|cookies)|\byou (?:can|may|agree|consent|choose)\b",
    r"\b(?:wir|unsere partner|nous|nos partenaires|utilizamos|usamos|nuestros socios|utilizziamo|nostri partner|wij)\b",
    r"\b(?:we gebruiken|vi använder|vi bruger|vi bruker|używamy|uporabljamo|käytämme|kullanıyoruz|мы используем)\b",
    r"当サイト|本网站|我们使用|(?:este sit(?:io|e)|questo sito|ce site|diese (?:web)?seite|diese website)",
)
CONSENT_TITLE = _phrases(
    r"before you continue(?: to \S+)?|we value your privacy|your privacy(?: choices)?",
    r"(?:cookie|privacy) (?:consent|settings)|consent",
    r"bevor sie (?:zu \S+ weitergehen|fortfahren)|avant de continuer|antes de continuar|privacy gate",
)
PAYWALL = _phrases(
    r"\b(?:subscribe|sign in|sign up|log ?in|register|become a \w+|create (?:an?|your) (?:free )?account|upgrade)\b"
    r"[^.]{0,50}\bto (?:continue|keep reading|unlock|(?:read|access|view|see) (?:on|this|the (?:full|rest|whole)))",
    r"\bto (?:continue|keep|read (?:the (?:full|rest)|this))\b[^.]{0,50}\b(?:subscri|sign in|log ?in|register)",
    r"\b(?:continue|keep) reading (?:with|by subscribing|for (?:just|only))|\bunlock this (?:article|story)",
    r"\bthis (?:\w+ )?(?:article|story|content|post) is\b[^.]{0,40}\b(?:subscribers|members)\b",
    r"\byou(?:.ve| have) (?:reached|used|read)\b[^.]{0,40}\b(?:limit|free (?:articles|stories))",
    r"\bsubscription (?:is )?required|\byou (?:must be|need) a subscri|\bsubscriber.only (?:article|story|content)",
    r"(?:jetzt|um) weiter(?:zu)?lesen|weiterlesen mit|nur für abonnenten|exklusiv für abonnenten",
    r"réservée? aux abonnés|abonnez-vous pour|il vous reste [\d.,]+ ?% de",
    r"exclusivo para (?:suscriptores|assinantes)|suscríbete para|para seguir leyendo|assine para|para continuar lendo",
    r"riservato agli abbonati|abbonati per|alleen voor abonnees|только для подписчиков",
    r"有料会員限定|会員限定記事|订阅后继续阅读",
)
OFFER = _phrases(
    r"already (?:an? (?:\w+ )?(?:subscriber|member)|subscribed)\?", r"bereits abonnent\w*\?|déjà abonnée? ?\?"
)
ERROR_TITLE = _phrases(
    r"(?:(?:oops|sorry|http|error|fehler|erreur|erro|errore|[45]\d\d)\W*)*"
    r"(?:error|[45]\d\d|(?:(?:the |this )?(?:page|article|story|file|content) )?(?:was |is )?"
    r"(?:not found|unavailable|not available|no longer available|(?:can.?t|cannot|could not) be found)"
    r"|forbidden|access denied|unauthorized|bad gateway|gateway time-?out|too many requests|(?:internal )?server error"
    r"|service (?:temporarily )?unavailable|something went wrong|(?:site )?(?:down for |under |scheduled )?maintenance"
    r"|(?:we.ll )?be (?:right )?back(?: soon| shortly)?|back (?:soon|shortly)"
    r"|just a moment|attention required|are you a (?:robot|human)"
    r"|security check|pardon our interruption|sign in|log ?in|subscribe|seite nicht gefunden|zugriff verweigert"
    r"|page (?:introuvable|non trouvée)|página no encontrada|página não encontrada|pagina non trovata"
    r"|pagina niet gevonden|страница не найдена|ページが見つかりません|页面不存在|页面未找到)"
)
ERROR = _phrases(
    r"\b(?:page|article|story|content) (?:that )?you(?:.re| are| were| have)? (?:looking for|requested|trying to)",
    r"\b(?:requested (?:url|page|resource)|this (?:page|article|story))\b[^.]{0,40}\b(?:not (?:be )?found|not exist"
    r"|doesn.t exist|no longer|been removed|expired)",
    r"\bwe (?:can.?t|cannot|could ?n.t|could not) find (?:that|the|this) page",
    r"\b(?:enable|turn on) (?:javascript|js|cookies)\b(?! to (?:watch|play|listen))",
    r"\bjavascript is (?:disabled|required|not)",
    r"\b(?:verify(?:ing)?|confirm|prove) (?:that )?you(?:.re| are) (?:a |not a )?(?:human|robot)",
    r"\bchecking your browser",
    r"\byou (?:don.t|do not) have permission|\byou have been blocked|\bunusual (?:traffic|activity) from your",
    r"\b(?:not |un)available in (?:your (?:region|country|location)|most european)",
    r"\b(?:disable|turn off) your ad.?block",
    r"\bwe(?:.re| are) (?:currently )?(?:performing|undergoing|doing|down for)[^.]{0,20} maintenance",
    r"(?:^|[.!] )please (?:try again|check back|come back) (?:later|soon|shortly|in )(?! for)",
    r"seite[^.]{0,40} (?:nicht gefunden|existiert nicht)|page (?:que vous (?:re)?cherchez|demandée)",
    r"página que (?:busca|procura)",
)


def notice_kind(paragraphs: list[str], nearby: list[str], metadata: PageMetadata) -> str:
    """What kind of notice the text is, or an empty string. `nearby` is all text in and just after it."""
    length = sum(map(len, paragraphs))
    titles = [part.strip(" .!?…").lower() for part in (metadata.title, *TITLE_SEPARATOR.split(metadata.window_title))]
    is_short = length <= LONGEST_STUB
    if not is_short and metadata.declares_article:
        return ""
    statements = [_own_words(paragraph) for paragraph in paragraphs]
    if CONSENT_TITLE.fullmatch(titles[0]) or _is_consent(statements):
        return "a consent wall"
    if not is_short:
        return ""
    if _is_paywalled(statements, nearby) or (metadata.is_locked and length <= LONGEST_LOCKED_TEASER):
        return "a paywall stub"
    if any(map(ERROR_TITLE.fullmatch, titles[:2])) or _share(statements, ERROR) >= NOTICE_SHARE:
        return "an error page"
    if not metadata.declares_article and statements and ERROR.search(statements[0]):
        return "an error page"
    return ""


def _is_consent(statements: list[str]) -> bool:
    on_subject = [text for text in statements if CONSENT_SUBJECT.search(text)]
    return _share(statements, CONSENT_SUBJECT) >= NOTICE_SHARE and _share(on_subject, CONSENT_VOICE) >= NOTICE_SHARE


def _is_paywalled(statements: list[str], nearby: list[str]) -> bool:
    surroundings = statements + [_own_words(line) for line in nearby]
    # Offers to subscribe follow whole articles too, so they count only inside the text or after one that trails off.
    trails_off = any(text.endswith(("...", "…")) for text in statements[-3:])
    return any(map(PAYWALL.search, surroundings)) or any(map(OFFER.search, surroundings if trails_off else statements))


def _own_words(paragraph: str) -> str:
    return QUOTATION.sub(lambda quotation: "_" * len(quotation[0]), paragraph[:2000]).lower()


def _share(statements: list[str], phrases: re.Pattern[str]) -> float:
    return sum(len(text) for text in statements if phrases.search(text)) / max(sum(map(len, statements)), 1)
