"""What Google's errors mean. A status alone misleads: a bad key and a long prompt both get 400."""

import re
from http import HTTPStatus

from google.genai.errors import APIError

from amnesia.model import http
from amnesia.model.messages import Json
from amnesia.model.sender import Failure, FailureKind

ACCOUNT_DISABLED = "PUP_LIMITED_DISABLED"
KEY_HINT = "Check the key and its project at https://aistudio.google.com/apikey."
VERTEX_HINT = (
    "Run `gcloud auth application-default login`, and check project under [model] in config.toml."
)


def failure_from(error: APIError, key: str, access_hint: str) -> Failure:
    said = http.quoted(error.message, key)
    if ACCOUNT_DISABLED in str(error.details):
        return account_disabled(said)
    if re.search(r"spend(ing)? cap|credits are depleted", said):  # a 429 that no wait will clear
        hint = "Nothing is lost: once that is mended, the next run goes on from here."
        return Failure(FailureKind.ACCESS, f"will take no more requests ({said})", hint)
    # Google's own answer for an unknown model has this status. A web server's page has none.
    if error.code == HTTPStatus.NOT_FOUND and error.status != "NOT_FOUND" and "model" not in said:
        hint = "Check api_version under [model] in config.toml, and any base URL in your variables."
        return Failure(FailureKind.ACCESS, "has nothing at that address (404)", hint)
    return _by_status(error, said, access_hint)


def _by_status(error: APIError, said: str, access_hint: str) -> Failure:
    details = _details(error.details)
    if error.code == HTTPStatus.TOO_MANY_REQUESTS:
        # A spent day still comes with a hint of under a minute, so look at the quota's name first.
        if re.search(r"\blimit: 0\b", str(error.message)):
            return Failure(FailureKind.MODEL, "has no quota on this plan", http.CHECK_CHAIN)
        if "PerDay" in str(details.get("QuotaFailure")):
            return Failure(FailureKind.MODEL, "has spent its daily quota", "Try again tomorrow.")
    if error.code == HTTPStatus.BAD_REQUEST:
        if "API_KEY" in str(details.get("ErrorInfo")) or "api key" in said.lower():
            return Failure(FailureKind.ACCESS, f"refused the key ({said})", access_hint)
        if error.status == "FAILED_PRECONDITION" or "location is not supported" in said:
            hint = "Turn on billing for the project, or use Vertex AI or a local model."
            return Failure(
                FailureKind.ACCESS, f"is not open to this account or place ({said})", hint
            )
        # These would meet every request alike, so the one in hand must not take the blame.
        if re.search(r"Unknown name|[Tt]hinking.level|not enabled for|model name", said):
            hint = "Check chain and api_version under [model] in config.toml."
            return Failure(FailureKind.MODEL, f"does not take these options ({said})", hint)
    delay = details.get("RetryInfo", {}).get("retryDelay")
    wait = http.seconds(delay or getattr(error.response, "headers", {}).get("retry-after"))
    return http.status_failure(error.code, said, wait, access_hint)


def account_disabled(said: str) -> Failure:
    words = ": ".join(filter(None, (ACCOUNT_DISABLED, said)))
    cause = f"has limited or disabled this account under its Prohibited Use Policy ({words})"
    return Failure(FailureKind.ACCESS, cause, "Ask Google to restore it, or use another provider.")


def _details(body: object) -> dict[str, Json]:
    """Index an error's details by the last word of their type, such as `RetryInfo`."""
    match body:
        case {"error": {"details": list(details)}}:
            return {
                str(detail.get("@type")).rpartition(".")[2]: detail
                for detail in details
                if isinstance(detail, dict)
            }
    return {}
