# %% [markdown]
# Build an agent's memory yourself, as in the first assignment of CS 222. Time is counted in whole steps.
# A memory is a dictionary. These belong to Dag, a night porter; the two numbers of a vector stand for
# "about work" and "about family".

# %%
import math

dag = [
    {"text": "Dag locked the front door.", "accessed": 9, "importance": 1, "vector": [1.0, 0.0]},
    {"text": "Dag's son passed his driving test.", "accessed": 2, "importance": 8, "vector": [0.0, 1.0]},
    {"text": "Dag was asked to work on his son's birthday.", "accessed": 6, "importance": 5, "vector": [0.7, 0.7]},
]

# %% [markdown]
# ## 1. Recency and importance (10 minutes)
# `recency` gives each memory 0.99 to the power of the steps between its access and the newest access of any.
# `importance` gives each memory's stored importance. Neither scales yet.


# %%
def recency(memories):
    # BEGIN SOLUTION
    newest = max(memory["accessed"] for memory in memories)
    return [0.99 ** (newest - memory["accessed"]) for memory in memories]
    # END SOLUTION


def importance(memories):
    # BEGIN SOLUTION
    return [memory["importance"] for memory in memories]
    # END SOLUTION


# %% [markdown]
# ## 2. Relevance (10 minutes)
# Give the cosine between each memory's vector and the query's. Vectors need not have length 1.


# %%
def relevance(memories, query_vector):
    # BEGIN SOLUTION
    def cosine(a, b):
        return sum(x * y for x, y in zip(a, b, strict=True)) / math.hypot(*a) / math.hypot(*b)

    return [cosine(memory["vector"], query_vector) for memory in memories]
    # END SOLUTION


# %% [markdown]
# ## 3. Weighted retrieval (20 minutes)
# Scale each factor to run from 0 to 1; one that is the same for all becomes 0.5. Add them with the weights
# 0.5 for recency, 0.5 for importance and 3 for relevance. `retrieve` gives the `k` best memories, best first.


# %%
def scores(memories, query_vector):
    # BEGIN SOLUTION
    def scale(values):
        low, high = min(values), max(values)
        return [(value - low) / (high - low) if high > low else 0.5 for value in values]

    factors = scale(recency(memories)), scale(importance(memories)), scale(relevance(memories, query_vector))
    return [0.5 * recent + 0.5 * important + 3 * relevant for recent, important, relevant in zip(*factors, strict=True)]
    # END SOLUTION


def retrieve(memories, query_vector, k):
    # BEGIN SOLUTION
    ranked = sorted(zip(scores(memories, query_vector), memories, strict=True), key=lambda pair: -pair[0])
    return [memory for _, memory in ranked[:k]]
    # END SOLUTION


# %% [markdown]
# ## 4. Remember and chat (20 minutes)
# `remember` returns the memories with a new one at the end, whose importance comes from `rate(text)` and
# whose vector from `embed(text)`. `chat` retrieves the one best memory for the question, puts its text and the
# question into a prompt, and returns `write(prompt)`. With a real model, `write` is `load_model().write`.


# %%
def remember(memories, text, step, rate, embed):
    # BEGIN SOLUTION
    return [*memories, {"text": text, "accessed": step, "importance": rate(text), "vector": embed(text)}]
    # END SOLUTION


def chat(memories, question, embed, write):
    # BEGIN SOLUTION
    best = retrieve(memories, embed(question), 1)[0]
    return write(f"You are Dag. You remember: {best['text']}\nAnswer this: {question}")
    # END SOLUTION


# %% [checks]
from helpers.course.cases import Case, Shown

TEXTS = ["lost keys", "wet stairs", "heavy rain", "a late guest", "cold tea"]
QUESTIONS = ["why so?", "what now?", "any news?"]
INVERTED = "Recency is inverted: the oldest memory scores highest. Count the steps back from the newest access."
UNSCALED = "A factor is not scaled. Bring each to 0..1 with (x - min) / (max - min) before adding."
SWAPPED = "The weights are swapped: relevance gets 3, and recency and importance 0.5 each."
AGE, WEIGHED = 'newest - memory["accessed"]', "0.5 * recent + 0.5 * important + 3 * relevant"
FACTORS = "scale(recency(memories)), scale(importance(memories)), scale(relevance(memories, query_vector))"


def vector(dice, length):
    return [round(dice.uniform(-1, 3), 2) for _ in range(length)]


def stream(dice, fewest=1):
    """Memories and a query's vector. Some streams have one access time, or one importance, throughout."""
    length, latest, weightiest = dice.choice([2, 2, 3]), dice.choice([3, 60, 60, 60]), dice.choice([2, 9, 9, 9])
    memories = [
        {
            "text": text,
            "accessed": dice.randint(3, latest),
            "importance": dice.randint(2, weightiest),
            "vector": vector(dice, length),
        }
        for text in dice.sample(TEXTS, dice.randint(fewest, 5))
    ]
    return memories, vector(dice, length)


def embedder(embedding):
    return Shown(f"lambda text: {embedding}", lambda text: embedding)


def new_memory(dice):
    memories, embedding = stream(dice)
    return (
        memories,
        dice.choice(["fog", "a knock", "snow"]),
        dice.randint(61, 90),
        Shown("len", len),
        embedder(embedding),
    )


def question(dice):
    memories, embedding = stream(dice, 2)
    return memories, dice.choice(QUESTIONS), embedder(embedding), Shown("str.upper", str.upper)


CHECKS = [
    Case(
        recency,
        lambda dice: stream(dice, 2)[:1],
        [
            (AGE, 'memory["accessed"]', INVERTED),
            (AGE, 'memory["accessed"] - newest', INVERTED),
            (AGE, 'memory["accessed"] - min(m["accessed"] for m in memories)', INVERTED),
            ("newest = max", "newest = min", "Count from the newest access, not the oldest."),
            (AGE, 'memories[-1]["accessed"] - memory["accessed"]', "The newest access need not be last in the list."),
        ],
    ),
    Case(
        importance,
        lambda dice: stream(dice, 2)[:1],
        [
            (
                '[memory["importance"] for memory in memories]',
                '[(m["importance"] - min(v)) / (max(v) - min(v)) for v in [[m["importance"] for m in memories]] '
                "for m in memories]",
                "Do not scale yet: `scores` will.",
            ),
            ('[memory["importance"] for', '[memory["importance"] / 10 for', "Do not scale yet: `scores` will."),
            ('[memory["importance"] for', '[memory["accessed"] for', "That is the step of the last access."),
        ],
    ),
    Case(
        relevance,
        stream,
        [
            (
                " / math.hypot(*a) / math.hypot(*b)",
                "",
                "That is the dot product. Divide by the lengths of both vectors.",
            ),
            (" / math.hypot(*b)", "", "Divide by the length of the query's vector too."),
            ("[cosine(", "[1 - cosine(", "That is a distance. A closer memory must score higher."),
        ],
    ),
    Case(
        scores,
        stream,
        [
            (FACTORS, "recency(memories), importance(memories), relevance(memories, query_vector)", UNSCALED),
            ("scale(recency(memories))", "recency(memories)", UNSCALED),
            ("scale(importance(memories))", "importance(memories)", UNSCALED),
            ("scale(relevance(memories, query_vector))", "relevance(memories, query_vector)", UNSCALED),
            (WEIGHED, "0.5 * recent + 3 * important + 0.5 * relevant", SWAPPED),
            (WEIGHED, "3 * recent + 0.5 * important + 0.5 * relevant", SWAPPED),
            (WEIGHED, "recent + important + relevant", "The weights are missing."),
            ("0.5 * recent", "0.5 * (1 - recent)", INVERTED),
            ("else 0.5", "else 0", "A factor that is the same for all must become 0.5."),
            (" if high > low else 0.5", "", "A factor that is the same for all has no spread. Make it 0.5."),
        ],
    ),
    Case(
        retrieve,
        lambda dice: (*stream(dice, 3), dice.randint(1, 3)),
        [
            ("-pair[0]", "pair[0]", "These are the worst. Sort from high to low."),
            ("ranked[:k]", "ranked", "Keep only the best `k`."),
            ("ranked[:k]", "ranked[:k][::-1]", "Put the best first."),
            ("zip(scores(", "zip(relevance(", "Rank by `scores`, not by relevance alone."),
        ],
        view=lambda found: [memory["text"] for memory in found],
    ),
    Case(
        remember,
        new_memory,
        [
            ("[*memories, {", "[{", "Keep the earlier memories."),
            ('"accessed": step', '"accessed": 0', "The new memory was accessed at `step`."),
            ("rate(text)", "5", "Its importance comes from `rate(text)`."),
        ],
    ),
    Case(
        chat,
        question,
        [
            ("{best['text']}", "", "The retrieved memory is not in the prompt."),
            ("{question}", "", "The question is not in the prompt."),
            ("{best['text']}", "{memories}", "All memories are in the prompt. Retrieve only the best."),
            ("return write(", "return (", "Return what `write` gives for your prompt."),
            ("retrieve(memories, embed(question), 1)", "memories", "Retrieve the memory that fits the question."),
        ],
        view=lambda reply: [text for text in TEXTS + QUESTIONS if text.upper() in reply],
    ),
]
