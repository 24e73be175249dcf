import hashlib


def hash_token(token: str) -> str:
    """What is stored in place of a random token. It needs no salt or slowness, as it cannot be guessed."""
    return hashlib.sha256(token.encode()).hexdigest()
