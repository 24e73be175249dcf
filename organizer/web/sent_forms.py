"""What identifies a sent form, and the encryption of its answer."""

import base64
import hashlib
import json
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.crypto import salted_hmac
lazy from cryptography.fernet import Fernet


class SentForm:
    """Django masks the CSRF token anew for every page, so equal contents mean one button pressed twice on one page.

    An answer can hold a new API token or a session cookie. Its key comes from the contents, random mask included,
    which are never stored: the database and the secret key together do not open it.
    """

    def __init__(self, request: HttpRequest) -> None:
        contents = json.dumps([request.get_full_path(), list(request.POST.lists()), _hash_files(request)])
        self.digest = salted_hmac("sent form", contents, algorithm="sha256").hexdigest()
        self._key = base64.urlsafe_b64encode(salted_hmac("answer to a form", contents, algorithm="sha256").digest())
        names = (settings.SESSION_COOKIE_NAME, settings.CSRF_COOKIE_NAME)
        self._browser = {name: request.COOKIES.get(name, "") for name in names}
        self.sender = salted_hmac("sender", self._browser[settings.CSRF_COOKIE_NAME], algorithm="sha256").hexdigest()

    def encrypt_answer(self, response: HttpResponse) -> str:
        cookies = response.cookies
        # Signing in or out replaces these cookies, and the repeat may have left before or after they arrived.
        afterwards = self._browser | {name: cookies[name].value for name in self._browser if name in cookies}
        answer = {
            "browsers": [self._browser, afterwards],
            "status": response.status_code,
            "headers": dict(response.headers),
            "cookies": [[name, cookie.value, cookie] for name, cookie in cookies.items()],
            "content": base64.b64encode(response.content).decode(),
        }
        return Fernet(self._key).encrypt(json.dumps(answer).encode()).decode()

    def decrypt_answer(self, encrypted: str) -> HttpResponse | None:
        """None for any other browser than the first sender, and for that one once it has signed out."""
        answer: dict[str, Any] = json.loads(Fernet(self._key).decrypt(encrypted))
        if self._browser not in answer["browsers"]:
            return None
        location = answer["headers"].get("Location")
        response = HttpResponseRedirect(location) if location else HttpResponse()
        response.status_code, response.content = answer["status"], base64.b64decode(answer["content"])
        for name, value in answer["headers"].items():
            response[name] = value
        for name, value, attributes in answer["cookies"]:
            response.cookies[name] = value
            response.cookies[name].update(attributes)
        return response


def _hash_files(request: HttpRequest) -> list[str]:
    digests = []
    for _, uploads in request.FILES.lists():
        for upload in uploads:
            digests.append(hashlib.file_digest(upload, "sha256").hexdigest())
            upload.seek(0)
    return digests
