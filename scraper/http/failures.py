"""Says in plain words why a request failed."""

import socket
import ssl

import requests
import urllib3

EXPLANATIONS: list[tuple[type[BaseException], str]] = [
    (requests.exceptions.ProxyError, "The proxy could not be reached, or refused the request."),
    (socket.gaierror, "The host name was not found."),
    (ConnectionRefusedError, "The server refused the connection."),
    (TimeoutError, "The server took too long to answer."),
    (ssl.SSLError, "A secure connection could not be set up."),
    (urllib3.exceptions.DecodeError, "The answer's compression is damaged."),
    (urllib3.exceptions.IncompleteRead, "The connection broke before the answer was complete."),
    (ConnectionError, "The server closed the connection without a full answer."),
    (requests.exceptions.InvalidURL, "The address is malformed."),
]
# By OpenSSL's codes.
CERTIFICATE_FAULTS = {
    9: "is not valid yet",
    10: "has expired",
    62: "is made for another name",
    64: "is made for another name",
}


def explain(error: BaseException) -> str:
    causes = [error]
    while cause := causes[-1].__cause__ or causes[-1].__context__:
        causes.append(cause)
    for cause in causes:
        if isinstance(cause, ssl.SSLCertVerificationError):
            fault = CERTIFICATE_FAULTS.get(cause.verify_code, f"is untrusted: {cause.verify_message}")
            return f"The server's certificate {fault}."
    for kind, explanation in EXPLANATIONS:
        if any(isinstance(cause, kind) for cause in causes):
            return explanation
    return f"The request failed: {repr(causes[-1])[:200]}."
