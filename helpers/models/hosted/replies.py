"""Strict readers of a hosted model's replies. A number is never fished out of prose: each gives None instead."""

import json
import math
import re
from typing import Any

# Without log-probabilities a yes or no is asked for in grades, so that options can still be ranked.
GRADES = {"definitely no": 0.02, "probably no": 0.25, "unsure": 0.5, "probably yes": 0.75, "definitely yes": 0.98}


def bare(text: object) -> str:
    return str(text).strip().strip("\"'`*.!()").strip().casefold()


def from_logprobs(tokens: list[dict[str, Any]], labels: dict[str, str]) -> dict[str, float] | None:
    """Probabilities from the first token, where `labels` maps what the model should say to each option."""
    first = {t["token"]: t["logprob"] for t in [tokens[0], *(tokens[0].get("top_logprobs") or [])]}
    mass = dict.fromkeys(labels, 0.0)
    for token, logprob in first.items():
        if bare(token) in mass:
            mass[bare(token)] += math.exp(logprob)
    for short in [s for s in labels if any(other != s and other.startswith(s) and not mass[other] for other in labels)]:
        # "1" may be the start of "10". The second token settles that only if "1" was the one written.
        if bare(tokens[0]["token"]) == short and len(tokens) > 1:
            whole = mass[short]
            second = {t["token"]: t["logprob"] for t in [tokens[1], *(tokens[1].get("top_logprobs") or [])]}
            for token, logprob in second.items():
                if token and short + token in mass:
                    mass[short + token] += whole * math.exp(logprob)
                    mass[short] = max(0.0, mass[short] - whole * math.exp(logprob))
        elif bare(tokens[0]["token"]) != short and mass[short] > 0.15:
            return None
    total = sum(mass.values())
    said = "".join(t["token"] for t in tokens).strip()
    if total < 0.5 or (bare(said) not in mass and re.match(r"\d|[A-Z] [a-z]", said)):
        return None
    return {labels[label]: round(p / total, 5) for label, p in mass.items()}


def from_json(text: str) -> Any:
    try:
        return json.loads(re.sub(r"^```(?:json)?|```$", "", text.strip()))
    except ValueError:
        return None


def from_text(text: str, options: list[str]) -> dict[str, float] | None:
    """The one option that the reply is, as JSON or in bare words."""
    parsed = from_json(text)
    said = bare(parsed.get("answer") if isinstance(parsed, dict) else text)
    if options == ["no", "yes"]:
        opening = re.match(r"(yes|no)(?:$|[,.!:;\n])", said)
        yes = GRADES.get(said, GRADES[f"definitely {opening[1]}"] if opening else None)
        return None if yes is None else {"no": round(1 - yes, 5), "yes": yes}
    matches = [o for o in options if bare(o) == said]
    return {o: float(o in matches) for o in options} if len(matches) == 1 else None
