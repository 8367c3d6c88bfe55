"""What Google's errors mean. A status alone misleads: a bad key and a long prompt both get 400."""

import re
from http import HTTPStatus

from google.genai.errors import APIError

from amnesia.model import http
from amnesia.model.messages import Json
from amnesia.model.provider import Failure, Trouble

KEY_CURE = "Check the key and its project at https://aistudio.google.com/apikey."
VERTEX_CURE = (
    "Run `gcloud auth application-default login`, and check project under [model] in config.toml."
)


def failure_from(error: APIError, key: str, *, on_vertex: bool) -> Failure:
    said = http.quoted(error.message, key)
    details = _details(error.details)
    access_cure = VERTEX_CURE if on_vertex else KEY_CURE
    if error.code == HTTPStatus.TOO_MANY_REQUESTS:
        # A spent day still comes with a hint of under a minute, so look at the quota's name first.
        if re.search(r"\blimit: 0\b", str(error.message)):
            return Failure(Trouble.MODEL, "has no quota on this plan", http.CHECK_CHAIN)
        if "PerDay" in str(details.get("QuotaFailure")):
            return Failure(Trouble.MODEL, "has spent its daily quota", "Try again tomorrow.")
    if error.code == HTTPStatus.BAD_REQUEST:
        if "API_KEY" in str(details.get("ErrorInfo")) or "api key" in said.lower():
            return Failure(Trouble.ACCESS, f"refused the key ({said})", access_cure)
        if error.status == "FAILED_PRECONDITION" or "location is not supported" in said:
            cure = "Turn on billing for the project, or use Vertex AI or a local model."
            return Failure(Trouble.ACCESS, f"is not open to this account or place ({said})", cure)
        # These would meet every request alike, so the one in hand must not take the blame.
        if re.search(r"Unknown name|[Tt]hinking.level|not enabled for|model name", said):
            cure = "Check chain and api_version under [model] in config.toml."
            return Failure(Trouble.MODEL, f"does not take these options ({said})", cure)
    hint = details.get("RetryInfo", {}).get("retryDelay")
    wait = http.seconds(hint or getattr(error.response, "headers", {}).get("retry-after"))
    return http.status_failure(error.code, said, wait, access_cure)


def _details(body: object) -> dict[str, Json]:
    """By the last word of their type, as in `google.rpc.RetryInfo`."""
    match body:
        case {"error": {"details": list(details)}}:
            return {
                str(detail.get("@type")).rpartition(".")[2]: detail
                for detail in details
                if isinstance(detail, dict)
            }
    return {}
