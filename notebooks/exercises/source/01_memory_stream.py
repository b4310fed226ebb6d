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
