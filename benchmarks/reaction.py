"""Hosted calls to read a post and react: ours against LangChain's GenerativeAgent. Needs the `bench` extra."""

import tempfile

from langchain_classic.retrievers import TimeWeightedVectorStoreRetriever
from langchain_community.vectorstores import FAISS
from langchain_experimental.generative_agents import GenerativeAgent, GenerativeAgentMemory
from langchain_openai import ChatOpenAI

from helpers import Persona, from_notebook, start
from helpers.community import Community
from tests.scripted import Words
from tests.servers import OpenAI

POST = "Bees should be kept on every roof."


def main() -> None:
    with OpenAI() as server, tempfile.TemporaryDirectory() as folder:
        study = start("reaction", model="openai:mock", base_url=server.url, mode="fresh", embedder="blind", out=folder)
        community = Community("Bees", "To talk about bees.", "Keepers.", ("Be kind.",))
        cast = [Persona(f"Member{i}") for i in range(20)]
        notebook = from_notebook("06")
        forum = notebook.open_forum(study, community, cast)
        post = forum.publish("Someone", POST, title="Roofs")
        server.requests.clear()
        notebook.visit(forum, [(member, post) for member in forum.members])
        replies = len(forum.comments)
        print(
            f"ours: {len(server.requests)} calls for {len(cast)} readers, of whom {replies} "
            "replied (2 with a reply, 1 without)"
        )

        llm = ChatOpenAI(model="mock", base_url=server.url, api_key="none")  # type: ignore[arg-type]
        store = FAISS.from_texts(["unused"], Words(), relevance_score_fn=lambda _: 0.5)
        memory = GenerativeAgentMemory(llm=llm, memory_retriever=TimeWeightedVectorStoreRetriever(vectorstore=store))
        agent = GenerativeAgent(name="Ann", status="reading", llm=llm, memory=memory)
        agent.get_summary()  # it is cached, so it is not counted
        server.requests.clear()
        type(llm).get_num_tokens = lambda _, text: len(text) // 4  # type: ignore[method-assign,assignment]  # tiktoken would download
        agent.generate_reaction(f"Someone posted: {POST}")
        print(
            f"LangChain's GenerativeAgent: {len(server.requests)} calls for one reader. Reflection is left out of both."
        )


if __name__ == "__main__":
    main()
