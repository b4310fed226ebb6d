"""Models on a server, through LangChain."""
